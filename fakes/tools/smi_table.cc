#include "fakes/tools/smi_table.h"

#include <algorithm>
#include <vector>

#include "src/abi/parts.h"
#include "src/base/printable.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

// In a pattern, a run of '<' or '>' is the room for a value at its left or
// right edge. A longer value is not cut.
// A '~' stands for the spaces that make the line as wide as the table.
struct Layout {
  uint64_t since;  // A branch of the driver.
  std::string_view versions;
  std::string_view headings;
  std::string_view gpu;
  std::string_view border;
  size_t name_room;
};

// clang-format off
constexpr Layout kLayouts[] = {
    {0,
     "| NVIDIA-SMI <<<<<<<<<<<< Driver Version: <<<<<<<<<<<< CUDA Version: <<<<<<<< |\n",
     "| GPU  Name        >>>>>>>>>>>>>| Bus-Id        Disp.A | Volatile Uncorr. ECC |\n"
     "| Fan  Temp  Perf  Pwr:Usage/Cap|         Memory-Usage | GPU-Util  Compute M. |\n"
     "|                               |                      |               MIG M. |\n",
     "|>>>>  <<<<<<<<<<<<<<<<<< >>>>> | >>>>>>>>>>>>>>>> >>> | >>>>>>>>>>>>>>>>>>>> |\n"
     "|>>>> >>>>> >>>>> >>>>>> / >>>> | >>>>>>>>>>>>>>>>>>>> | >>>>>>> >>>>>>>>>>>> |\n"
     "|                               |                      | >>>>>>>>>>>>>>>>>>>> |\n",
     "+-------------------------------+----------------------+----------------------+\n", 18},
    {530,
     "| NVIDIA-SMI <<<<<<<<<<<<<<<<<<<<<< Driver Version: <<<<<<<<<<<< CUDA Version: <<<<<<<< |\n",
     "| GPU  Name                 >>>>>>>>>>>>> | Bus-Id        Disp.A | Volatile Uncorr. ECC |\n"
     "| Fan  Temp   Perf          Pwr:Usage/Cap |         Memory-Usage | GPU-Util  Compute M. |\n"
     "|                                         |                      |               MIG M. |\n",
     "|>>>>  <<<<<<<<<<<<<<<<<<<<<<<<<<<  >>>>> | >>>>>>>>>>>>>>>> >>> | >>>>>>>>>>>>>>>>>>>> |\n"
     "|>>>> >>>>> >>>>> >>>>>>>>>>>>>>>> / >>>> | >>>>>>>>>>>>>>>>>>>> | >>>>>>> >>>>>>>>>>>> |\n"
     "|                                         |                      | >>>>>>>>>>>>>>>>>>>> |\n",
     "+-----------------------------------------+----------------------+----------------------+\n", 27},
    {550,
     "| NVIDIA-SMI <<<<<<<<<<<<<<<<<<<<<< Driver Version: <<<<<<<<<<<<<< CUDA Version: <<<<<<<< |\n",
     "| GPU  Name                 >>>>>>>>>>>>> | Bus-Id          Disp.A | Volatile Uncorr. ECC |\n"
     "| Fan  Temp   Perf          Pwr:Usage/Cap |           Memory-Usage | GPU-Util  Compute M. |\n"
     "|                                         |                        |               MIG M. |\n",
     "|>>>>  <<<<<<<<<<<<<<<<<<<<<<<<<<<  >>>>> |   >>>>>>>>>>>>>>>> >>> | >>>>>>>>>>>>>>>>>>>> |\n"
     "|>>>> >>>>> >>>>> >>>>>>>>>>>>>>> / >>>>> | >>>>>>>>>>>>>>>>>>>>>> | >>>>>>> >>>>>>>>>>>> |\n"
     "|                                         |                        | >>>>>>>>>>>>>>>>>>>> |\n",
     "+-----------------------------------------+------------------------+----------------------+\n", 27}};

constexpr std::string_view kVersionsSince610 =
    "| NVIDIA-SMI <<<<<<<<<<<<<<<<<<<<<< KMD Version: <<<<<<<<<<<<< CUDA UMD Version: <<<<<<<< |\n";

constexpr std::string_view kInstanceHeadings =
    "| GPU  GI  CI  MIG |~>>>>>>>>>>>>>>>>>>> |        Vol|        Shared         |\n"
    "|      ID  ID  Dev |~>>>>>>>>>>>>>>>>>>> | SM     Unc| CE ENC  DEC  OFA  JPG |\n"
    "|                  |~                    |        ECC|                       |\n";
constexpr std::string_view kInstance =
    "|>>> >>>> >>> >>>  |~> / >>>>>>>>    |>>> >>>>>> |>>> >>> >>>> >>>> >>>> |\n"
    "|                  |~> / >>>>>>>>    |           |                       |\n";

// From branch 570 on, the ids of processes have six more columns.
constexpr std::string_view kProcessHeadings =
    "|  GPU   GI   CI  >>>>>>>>>   Type   Process name~GPU Memory |\n"
    "|        ID   ID~Usage      |\n";
constexpr std::string_view kProcess = "|>>>>> >>>>> >>>> >>>>>>>>>      C   <~>>>>>>>>> |\n";
// clang-format on

// On the line between two boxes.
constexpr size_t kMostSpaces = 89;

size_t Columns(std::string_view text) {
  return std::ranges::count_if(text,
                               [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string Spaces(size_t room, size_t used) {
  return std::string(room - std::min(room, used), ' ');
}

// Drops whole characters from one end, and marks that with dots.
std::string Shortened(std::string_view text, size_t room, bool keeps_end) {
  if (Columns(text) <= room) return std::string(text);
  while (Columns(text) > room - 3) {
    if (keeps_end) {
      text.remove_prefix(std::max<size_t>(Utf8Length(text), 1));
    } else {
      while ((text.back() & 0xc0) == 0x80) text.remove_suffix(1);
      text.remove_suffix(1);
    }
  }
  return keeps_end ? Cat("...", text) : Cat(text, "...");
}

// The value with the unit that the table gives it.
std::string Shown(const SmiCell& cell, std::string_view unit = "") {
  if (cell.is_value) return Cat(cell.text, unit);
  return cell.text == "N/A" ? cell.text : "ERR!";
}

std::string OnOrOff(const SmiCell& cell) {
  if (!cell.is_value) return Shown(cell);
  return cell.text == "Enabled" ? "On" : "Off";
}

std::string Watts(SmiCell cell) {
  if (cell.is_value) cell.text.resize(cell.text.find('.'));
  return Shown(cell, "W");
}

std::string Count(const SmiDevice& device, std::string_view fact) {
  return device.Text(fact).value_or("N/A");
}

std::string Mib(const SmiDevice& device, std::string_view fact) {
  const std::optional<uint64_t> bytes = device.Number(fact);
  return bytes ? Cat(*bytes >> 20, "MiB") : "N/A";
}

class Table {
 public:
  explicit Table(const SmiDriver& driver)
      : driver_(driver),
        layout_(*std::prev(std::ranges::upper_bound(kLayouts, driver.branch(),
                                                    {}, &Layout::since))),
        width_(layout_.border.size() - 1) {}

  std::string Write(std::span<const SmiDevice> gpus) {
    text_ = driver_.Time("%a %b %e %H:%M:%S %Y       \n");
    Rule("+~+");
    Fill(driver_.branch() < 610 ? layout_.versions : kVersionsSince610,
         {driver_.version(), driver_.version(), driver_.cuda_version()});
    Append(text_, is_plain() ? "+" : "|", layout_.border.substr(1));
    const bool is_windows =
        !gpus.empty() && gpus[0].Show("driver_model.current").is_value;
    Fill(layout_.headings, {is_windows ? "Driver-Model" : "Persistence-M"});
    DoubleRule(layout_.border);
    for (const SmiDevice& gpu : gpus) WriteGpu(gpu);
    if (std::ranges::any_of(gpus, [](const SmiDevice& gpu) {
          return gpu.Number("smi.mig") == 1;
        }))
      WriteInstances(gpus);
    WriteProcesses(gpus);
    return std::move(text_);
  }

 private:
  // Newer drivers have another corner, and no spaces between the boxes.
  bool is_plain() const { return driver_.branch() >= 580; }

  void Fill(std::string_view pattern, const std::vector<std::string>& values) {
    auto value = values.begin();
    for (std::string_view rest : Split(pattern, "\n")) {
      std::string line;
      size_t gap = std::string::npos;
      while (!rest.empty()) {
        const char mark = rest.front();
        const size_t room = std::min(rest.find_first_not_of(mark), rest.size());
        rest.remove_prefix(room);
        if (mark == '~') {
          gap = line.size();
        } else if (mark != '<' && mark != '>') {
          line.append(room, mark);
        } else {
          const std::string spaces = Spaces(room, Columns(*value));
          line += mark == '<' ? *value + spaces : spaces + *value;
          ++value;
        }
      }
      if (gap != std::string::npos)
        line.insert(gap, Spaces(width_, Columns(line)));
      Append(text_, line, "\n");
    }
  }

  // Here dashes take the place of the '~'.
  std::string Stretched(std::string line) const {
    return line.replace(line.find('~'), 1, width_ + 1 - line.size(), '-') +
           "\n";
  }
  void Rule(const char* pattern) { text_ += Stretched(pattern); }
  void DoubleRule(std::string_view border) {
    std::string line(border);
    std::ranges::replace(line, '-', '=');
    line.front() = line[width_ - 1] = '|';
    text_ += line;
  }
  void StartBox(std::string_view title) {
    Append(text_, is_plain() ? "" : Spaces(std::min(width_, kMostSpaces), 0),
           "\n");
    Rule("+~+");
    Fill(Cat("| ", title, "~|"), {});
  }

  static std::string Errors(const SmiDevice& gpu) {
    const SmiCell count = gpu.Show("ecc.errors.uncorrected.volatile.total");
    const std::string mode = OnOrOff(gpu.Show("ecc.mode.current"));
    return mode == "On" && count.is_value && gpu.Number("smi.mig") != 1
               ? count.text
               : mode;
  }

  std::string Memory(const SmiDevice& gpu) const {
    const SmiCell total = gpu.Show("memory.total");
    const bool is_wide = layout_.since >= 550;
    if (total.text == "N/A")
      return "Not Supported" + Spaces(is_wide ? 9 : 7, 0);
    const std::string whole = Shown(total, "MiB");
    return Cat(Shown(gpu.Show("memory.used"), "MiB"), " / ",
               Spaces(is_wide ? 9 : 8, whole.size()), whole);
  }

  void WriteGpu(const SmiDevice& gpu) {
    const SmiCell model = gpu.Show("driver_model.current");
    std::string mode =
        model.is_value ? model.text : OnOrOff(gpu.Show("persistence_mode"));
    if (layout_.since == 0 || model.is_value || mode == "On")
      mode += layout_.since == 0 && mode == "On" ? "  " : " ";
    std::string cap = Watts(gpu.Show("enforced.power.limit"));
    if (cap == "N/A" && layout_.since >= 550) cap += " ";
    const std::string compute = Shown(gpu.Show("compute_mode"));
    Fill(layout_.gpu,
         {Cat(gpu.index()),
          Shortened(Shown(gpu.Show("name")), layout_.name_room,
                    /*keeps_end=*/false),
          mode, Shown(gpu.Show("pci.bus_id")),
          OnOrOff(gpu.Show("display_active")), Errors(gpu),
          Shown(gpu.Show("fan.speed"), "%"),
          Shown(gpu.Show("temperature.gpu"), "C"), Shown(gpu.Show("pstate")),
          Watts(gpu.Show("power.draw")), cap, Memory(gpu),
          Shown(gpu.Show("utilization.gpu"), "%"),
          compute.starts_with("Exclusive_") ? "E. " + compute.substr(10)
                                            : compute,
          Shown(gpu.Show("mig.mode.current"))});
    text_ += layout_.border;
  }

  void WriteInstances(std::span<const SmiDevice> gpus) {
    StartBox("MIG devices:");
    const std::string border =
        Stretched("+------------------+~+-----------+-----------------------+");
    const std::string_view shared = is_plain() ? "Shared " : "";
    text_ += border;
    Fill(kInstanceHeadings,
         {Cat(shared, "Memory-Usage"), Cat(shared, "BAR1-Usage")});
    DoubleRule(border);
    const size_t before = text_.size();
    for (const SmiDevice& gpu : gpus) {
      for (const SmiDevice& part : gpu.Instances()) {
        Fill(kInstance,
             {Cat(gpu.index()), Count(part, fact::kInstanceId.name),
              Count(part, "compute_instance"), Cat(part.index()),
              Mib(part, "used_bytes"), Mib(part, "smi.total_bytes"),
              Count(part, fact::kComputeUnits.name),
              Count(part, "uncorrected_sram_errors"),
              Count(part, "copy_engines"), Count(part, "encoders"),
              Count(part, "decoders"), Count(part, "flow_accelerators"),
              Count(part, "jpeg_decoders"), Mib(part, "used_bar1_bytes"),
              Mib(part, "bar1_bytes")});
        text_ += border;
      }
    }
    if (text_.size() > before) return;
    Fill("|  No MIG devices found~|", {});
    Rule("+~+");
  }

  void WriteProcesses(std::span<const SmiDevice> gpus) {
    StartBox("Processes:");
    const size_t id_room = driver_.branch() < 570 ? 9 : 15;
    const auto id = [id_room](const std::string& text) {
      return Spaces(id_room, text.size()) + text;
    };
    Fill(kProcessHeadings, {id("PID")});
    DoubleRule(Stretched("+~+"));
    const size_t before = text_.size();
    for (const SmiDevice& gpu : gpus) {
      for (const SmiProcess& process : gpu.Processes()) {
        Fill(
            kProcess,
            {Cat(gpu.index()), process.gpu_instance, process.compute_instance,
             id(Cat(process.pid)),
             Shortened(process.name, width_ - id_room - 44, /*keeps_end=*/true),
             process.used_mib ? Cat(*process.used_mib, "MiB") : "N/A     "});
      }
    }
    if (text_.size() == before) Fill("|  No running processes found~|", {});
    Rule("+~+");
  }

  const SmiDriver& driver_;
  const Layout& layout_;
  size_t width_;
  std::string text_;
};

}  // namespace

std::string SmiTable(const SmiDriver& driver, std::span<const SmiDevice> gpus) {
  return Table(driver).Write(gpus);
}

}  // namespace gputwin
