// GoogleMock matchers for what detection returns, and printers that make their
// failures readable.
//
//   EXPECT_THAT(Detect(host).devices, ElementsAre(HasTarget("gfx942")));

#ifndef GPUTWIN_FAKES_MATCHERS_H_
#define GPUTWIN_FAKES_MATCHERS_H_

#include <ostream>
#include <string>

#include "gmock/gmock.h"
#include "src/device/device.h"

namespace gputwin {

inline void PrintTo(const Device& device, std::ostream* out) {
  *out << device.Describe();
}

inline void PrintTo(const Finding& finding, std::ostream* out) {
  *out << finding.subject << ": " << finding.message << " [" << finding.code
       << "]";
}

// A Device with that target, without features.
MATCHER_P(HasTarget, target,
          (negation ? "is no " : "is a ") + std::string(target)) {
  return arg.target() == target;
}

// A Finding, or anything else with a `code`.
MATCHER_P(HasCode, code,
          (negation ? "has another code than " : "has the code ") +
              std::string(code)) {
  *result_listener << "whose code is " << arg.code;
  return arg.code == code;
}

// A Device whose fact has that value: HasFact(fact::kComputeUnits, 304).
MATCHER_P2(HasFact, key, value,
           std::string(key.name) + (negation ? " is not " : " is ") +
               testing::PrintToString(value)) {
  const Fact* fact = arg.facts.Find(key.name);
  *result_listener << "whose " << key.name << " is "
                   << (fact == nullptr ? "unknown" : fact->ToString());
  const auto known = arg.facts.Get(key);
  return known && *known == typename decltype(known)::value_type(value);
}

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_MATCHERS_H_
