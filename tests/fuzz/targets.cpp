// A libFuzzer target for each parser. FUZZ_TARGET names the one to run.

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "api/flag.h"
#include "api/monitor_head.h"
#include "api/parser.h"
#include "collect/board.h"
#include "collect/firmware.h"
#include "core/cbor.h"
#include "core/descriptor.h"
#include "engine/material_format.h"
#include "engine/recording.h"
#include "engine/test_part.h"
#include "model/dot_format.h"
#include "model/fsm_format.h"
#include "model/json_format.h"
#include "model/spec_format.h"
#include "report/baseline.h"
#include "report/findings.h"
#include "service/fleet/envelope.h"
#include "service/fleet/messages.h"
#include "traces/read.h"

namespace heddle {
namespace {

using Target = std::function<void(const std::string&)>;

std::string as_file(const std::string& bytes) {
  static const Descriptor kFile(memfd_create("fuzz", 0));
  if (ftruncate(kFile.get(), 0) != 0 || pwrite(kFile.get(), bytes.data(), bytes.size(), 0) < 0)
    std::abort();
  return fmt::format("/proc/self/fd/{}", kFile.get());
}

Target reading(const std::string& format) {
  return [=](const std::string& bytes) {
    TraceInput(std::vector{as_file(bytes)}, {.format = format});
  };
}

/// The first line is the pattern.
void read_log(const std::string& bytes) {
  TraceInput(std::vector{as_file(bytes)},
             {.patterns = {bytes.substr(0, bytes.find('\n'))}, .separator = "^--"});
}

/// The first line is a catalog. The rest is read as a board's frames, and as a program's records.
void read_events(const std::string& bytes) {
  const std::string catalog = bytes.substr(0, bytes.find('\n'));
  const std::string rest = bytes.substr(catalog.size());
  const auto sink = std::make_shared<Recording>();
  Board board({"", {{0, 0, catalog}}}, sink);
  board.take(rest);
  board.finish();

  std::vector<wire::Record> records(rest.size() / 8);
  for (std::size_t i = 0; i < records.size(); ++i) {
    std::memcpy(&records[i].word, &rest[8 * i], 8);
    records[i].object = records[i].word >> 62;
    records[i].word &= ~(std::uint64_t{wire::kMaxSites - 8} << wire::kSiteShift);
  }
  Slicer slicer(*sink, [&] { return sink->catalog.add_module(catalog); }, false);
  slicer.take(0, records);
  slicer.finish(true);
}

/// Tries each in turn, for small formats that share a target.
Target any_of(const std::vector<Target>& targets) {
  return [=](const std::string& bytes) {
    for (const Target& target : targets) {
      try {
        target(bytes);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
      }
    }
  };
}

/// Packed here, since a changed byte of a packed message only fails its checksum.
void read_fleet_message(const std::string& bytes) {
  std::string packed;
  try {
    packed = pack(parse_cbor(bytes));
  } catch (const nlohmann::json::exception&) {
    return;
  }
  any_of({decode_batch, decode_study, decode_pieces, decode_head, decode_model})(packed);
}

const Target& chosen_target() {
  static const std::map<std::string, Target> kTargets{
      {"traces", any_of({reading("")})},
      {"csv", any_of({reading("csv")})},
      {"jsonl", any_of({reading("jsonl")})},
      {"abbadingo", any_of({reading("abbadingo")})},
      {"daikon", any_of({reading("daikon")})},
      {"log", any_of({read_log})},
      {"spec",
       any_of({[](const std::string& bytes) { to_spec(to_model(parse_spec(bytes, ""))); }})},
      {"json", any_of({[](const std::string& bytes) { to_spec(parse_json_model(bytes, "")); }})},
      {"fsm", any_of({[](const std::string& bytes) { read_fsm_model(as_file(bytes)); }})},
      {"dot", any_of({[](const std::string& bytes) { parse_dot_model(bytes, ""); }})},
      {"description",
       any_of({[](const std::string& bytes) { api::parse_description(bytes, ""); }})},
      {"monitor", any_of({[](const std::string& bytes) { api::read_monitor_head(as_file(bytes)); },
                          api::path_from_flag})},
      {"firmware", any_of({[](const std::string& bytes) { read_firmware(as_file(bytes)); }})},
      {"part", any_of({[](const std::string& bytes) { read_part(as_file(bytes)); }})},
      {"fleet", any_of({names_in, decode_batch, read_fleet_message})},
      {"findings", any_of({[](const std::string& bytes) { read_findings(as_file(bytes)); },
                           [](const std::string& bytes) { Baseline{as_file(bytes)}; }})},
      {"material", any_of({decode_material, decode_memory})},
      {"events", any_of({read_events})}};
  const char* const name = std::getenv("FUZZ_TARGET");
  return kTargets.at(name != nullptr ? name : "");
}

}  // namespace
}  // namespace heddle

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const heddle::Target& target = heddle::chosen_target();
  target({data, size});
  return 0;
}
