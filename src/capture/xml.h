// An XML element as a small tree.

#ifndef GPUTWIN_SRC_CAPTURE_XML_H_
#define GPUTWIN_SRC_CAPTURE_XML_H_

#include <string>
#include <string_view>
#include <vector>

#include "src/snapshot/snapshot.h"

namespace gputwin {

struct Xml {
  // Empty if it has no such attribute.
  std::string_view Attribute(std::string_view key) const;

  std::string name;
  StringMap<std::string> attributes;
  std::string text;  // Empty unless the element's end was read.
  std::vector<Xml> children;
};

struct XmlResult {
  Xml root;           // As far as it could be read.
  size_t size = 0;    // The bytes that were read.
  std::string error;  // Why it stopped early; empty if it did not.
};

// Reads the element with which the UTF-8 text starts, and leaves what follows.
// Since there is no prologue, there are no entities but XML's own.
XmlResult ParseXml(std::string_view text);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_XML_H_
