// KFD nodes whose `properties` a text shows without their paths, as
// `cat nodes/*/properties` does.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_UNNAMED_NODES_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_UNNAMED_NODES_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "src/snapshot/snapshot.h"

namespace gputwin {

// Whether these lines of a node were a whole file that has lost its start, or
// its end, and not just what `grep` picked from one.
bool LacksStart(std::string_view properties);
bool LacksEnd(std::string_view properties);

class UnnamedNodes {
 public:
  // Reads a line "key value", which must outlive this object. A node starts
  // where a key comes again.
  void Read(std::string_view key, std::string_view value);
  // Another line ends a node. A prompt or a fence may end the whole topology.
  void EndNode() { in_node_ = false; }
  void EndOutput();

  // Writes the nodes as files, numbered by their order, unless the snapshot has
  // nodes by name. Adds a gap for a GPU that is left out. Returns false if the
  // nodes are cut.
  bool Finish(Snapshot& snapshot) const;

 private:
  struct Node {
    std::string properties;
    bool starts_output = false;
  };

  // The nodes of each time that the text shows a topology.
  std::vector<std::vector<std::string_view>> Topologies() const;

  std::vector<Node> nodes_;
  std::set<std::string_view> keys_;  // Those of the last node.
  bool in_node_ = false;
  bool starts_output_ = true;
  bool has_stray_end_ =
      false;  // A node's last line has come without its first.
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_UNNAMED_NODES_H_
