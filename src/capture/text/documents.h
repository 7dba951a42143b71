// The reports that are XML or JSON, which may stand anywhere in a text.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_DOCUMENTS_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_DOCUMENTS_H_

#include <string>
#include <vector>

#include "src/capture/xml.h"

namespace gputwin {

struct Documents {
  std::vector<Xml> topologies;      // hwloc's.
  std::vector<std::string> faults;  // Of each that could not be read whole.
};

// Takes the documents out of a text. In place of nvidia-smi's XML and of
// rocm-smi's JSON it leaves the same facts as lines, as those tools print them.
void TakeDocuments(std::string& text, Documents& documents);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_DOCUMENTS_H_
