// Works out a target from a product's name, by searching the PCI table.

#ifndef GPUTWIN_SRC_TARGET_PRODUCT_NAME_H_
#define GPUTWIN_SRC_TARGET_PRODUCT_NAME_H_

#include <optional>
#include <string_view>

#include "src/base/vendor.h"

namespace gputwin {

// Returns the target on which all the products that fit `name` agree. Case,
// brands and punctuation do not matter. A name that ends in "..." is taken to
// be cut, and fits every product that it could be the start of.
std::optional<std::string_view> TargetOfProductName(Vendor vendor,
                                                    std::string_view name);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_TARGET_PRODUCT_NAME_H_
