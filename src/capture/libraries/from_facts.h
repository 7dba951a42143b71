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

// As the value of any fact, this stands for a query that the GPU refuses.
inline constexpr char kNotSupportedValue[] = "N/A";

// NVML's supported clocks in MHz: each memory clock, followed by its graphics
// clocks, as in ";1593 1410 1395;405 645".
inline constexpr Key<std::string> kSupportedClocks{"nvml.supported_clocks"};

// Adds the answers of a library that has started and lists these GPUs: one for
// each query whose fact is known.
void ListFromFacts(const abi::VendorLibrary& library, const Facts& system,
                   std::span<const Facts> gpus, Listing& listing);

// Sets the answers about one GPU for which a fact is known, and keeps the rest.
void AnswerFromFacts(const abi::VendorLibrary& library, const Facts& gpu,
                     Answers& answers);

// Adds the facts of a MIG instance to those of its GPU.
void AddInstance(Facts& gpu, size_t number, const Facts& instance);

// Describes `count` active NVLinks from the number `first` on. `end_type` is
// one of nvml::kLinkEndWords, and `end` a PCI address; each is empty if
// unknown.
void SetNvlinks(Facts& gpu, uint64_t first, uint64_t count,
                std::string_view end_type = "", const std::string& end = "");

// These also set the parts in which some libraries give a fact.
void SetPciAddress(Facts& facts, const PciAddress& address);
void SetCapability(Facts& facts, uint64_t major, uint64_t minor);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_LIBRARIES_FROM_FACTS_H_
