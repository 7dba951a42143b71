// Writes the answers that a library gives about GPUs with known facts, by its
// rows. The built-in machines and the readers of pasted texts both use it.

#ifndef GPUTWIN_SRC_CAPTURE_LIBRARIES_FROM_FACTS_H_
#define GPUTWIN_SRC_CAPTURE_LIBRARIES_FROM_FACTS_H_

#include <cstdint>
#include <span>

#include "src/abi/library.h"
#include "src/base/pci_address.h"
#include "src/device/facts.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Adds the answers of a library that has started and lists these GPUs: one for
// each query whose fact is known.
void ListFromFacts(const abi::VendorLibrary& library, const Facts& system,
                   std::span<const Facts> gpus, Listing& listing);

// These also set the parts in which some libraries give a fact.
void SetPciAddress(Facts& facts, const PciAddress& address);
void SetCapability(Facts& facts, uint64_t major, uint64_t minor);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_LIBRARIES_FROM_FACTS_H_
