#include "src/capture/xml.h"

// Windows has it as a static library.
#define XML_STATIC
#include <expat.h>

#include <memory>

#include "src/base/text.h"
#include "src/capture/limits.h"

// Newer versions of expat want 64-bit forms of the functions that give
// positions. Older ones lack those, and a text's size is limited far below
// that.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace gputwin {
namespace {

struct Builder {
  void Stop(std::string error) {
    result.error = std::move(error);
    is_stopped = true;
    XML_StopParser(parser, XML_FALSE);
  }

  XML_Parser parser;
  XmlResult result;
  std::vector<Xml*> open;
  std::string text;  // Since the last tag.
  size_t elements = 0;
  bool is_stopped = false;
};

void Start(void* data, const char* name, const char** attributes) {
  Builder& builder = *static_cast<Builder*>(data);
  if (builder.open.size() == kMaxPathDepth) {
    return builder.Stop(
        std::string(OverLimit(kMaxPathDepth, "levels").message()));
  }
  if (++builder.elements > kMaxEntries) {
    return builder.Stop(
        std::string(OverLimit(kMaxEntries, "elements").message()));
  }
  Xml& element = builder.open.empty()
                     ? builder.result.root
                     : builder.open.back()->children.emplace_back();
  element.name = name;
  for (; *attributes != nullptr; attributes += 2)
    element.attributes[attributes[0]] = attributes[1];
  builder.open.push_back(&element);
  builder.text.clear();
}

void End(void* data, const char*) {
  Builder& builder = *static_cast<Builder*>(data);
  if (builder.is_stopped) return;
  builder.open.back()->text = Trim(builder.text);
  builder.text.clear();
  builder.open.pop_back();
  builder.result.size = XML_GetCurrentByteIndex(builder.parser) +
                        XML_GetCurrentByteCount(builder.parser);
  if (builder.open.empty()) builder.Stop("");
}

void Characters(void* data, const char* text, int size) {
  static_cast<Builder*>(data)->text.append(text, size);
}

}  // namespace

std::string_view Xml::Attribute(std::string_view key) const {
  const auto found = attributes.find(key);
  return found == attributes.end() ? std::string_view() : found->second;
}

XmlResult ParseXml(std::string_view text) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(
      XML_ParserCreate("UTF-8"), XML_ParserFree);
  Builder builder{parser.get()};
  XML_SetUserData(parser.get(), &builder);
  XML_SetElementHandler(parser.get(), Start, End);
  XML_SetCharacterDataHandler(parser.get(), Characters);
  text = text.substr(0, kMaxTextSize);
  XML_Parse(parser.get(), text.data(), static_cast<int>(text.size()), XML_TRUE);
  if (!builder.is_stopped) {
    builder.result.error =
        Cat(XML_ErrorString(XML_GetErrorCode(parser.get())), " in its line ",
            XML_GetCurrentLineNumber(parser.get()));
  }
  return std::move(builder.result);
}

}  // namespace gputwin

#pragma GCC diagnostic pop
