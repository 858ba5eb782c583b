#include "suite.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <zlib.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/identifiers.h"
#include "core/line_reader.h"
#include "core/output_file.h"
#include "core/sort_unique.h"
#include "core/text.h"
#include "engine/material_format.h"
#include "model/json_format.h"
#include "report/findings.h"
#include "traces/read.h"
#include "traces/trace_file.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr const char* kPartName = "part.cbor";

std::string call_key(const std::string& event, const Location& where) {
  return event + ' ' + where.text();
}

Json read_part(const fs::path& path) {
  const Json part = Json::from_cbor(std::ifstream(path, std::ios::binary), true, false);
  if (!part.is_object() || part.value("version", 0) != kVersion)
    throw Error(Location{path}, "it is damaged, or another Heddle wrote it; run its test again");
  return part;
}

/// Each line gains its test's name, as a comment.
void append_traces(const fs::path& path, const std::string& test, OutputFile& file) {
  LineReader reader(path);
  bool is_comment = false;
  for (bool begins_line = true; const auto part = reader.next_part();
       begins_line = !reader.line_goes_on()) {
    if (begins_line) is_comment = part->starts_with('#');
    if (is_comment && !part->starts_with(kHashPrefix)) continue;
    file.write(*part);
    file.write(reader.line_goes_on() ? " " : is_comment ? "\n" : fmt::format("  # {}\n", test));
  }
}

}  // namespace

Suite::Suite(fs::path folder)
    : folder_(std::move(folder)),
      lock_(open((folder_ / "tests").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (!lock_) throw Error(Location{folder_}, "no test has run here; see 'heddle run --test'");
}

fs::path Suite::folder_of(const std::string& test) const {
  constexpr std::size_t kLongest = 100;
  return folder_ / "tests" /
         fmt::format("{}-{:08x}",
                     Identifiers(Identifiers::kAscii).make("", test).substr(0, kLongest),
                     crc32_z(0, reinterpret_cast<const Bytef*>(test.data()), test.size()));
}

fs::path Suite::begin(const std::string& test) {
  TEMP_FAILURE_RETRY(flock(lock_.get(), LOCK_SH));
  fs::remove_all(folder_of(test));
  make_folder(folder_of(test));
  return folder_of(test);
}

void Suite::commit(const std::string& test, bool is_misuse,
                   std::span<const Observation> observations) const {
  Json part{{"version", kVersion},
            {"test", fmt::format("{}", fmt::join(split_words(test), " "))},
            {"misuse", is_misuse},
            {"protocols", Json::array()}};
  for (const Observation& seen : observations) {
    part["protocols"].push_back({{"name", seen.protocol},
                                 {"events", seen.events},
                                 {"objects", seen.objects},
                                 {"described", seen.described},
                                 {"matched", seen.matched},
                                 {"checked", seen.checked ? to_json(*seen.checked) : ""},
                                 {"spec", seen.checked ? seen.checked->spec_text : ""},
                                 {"material", encode(seen.material)},
                                 {"timed", !seen.timed.empty()}});
  }
  std::string bytes;
  Json::to_cbor(part, bytes);
  write_file(folder_of(test) / kPartName, bytes);
}

bool Suite::is_last() {
  // Of two that end together, the later to let go finds the folder free.
  flock(lock_.get(), LOCK_UN);
  return flock(lock_.get(), LOCK_EX | LOCK_NB) == 0;
}

void Suite::wait_until_last() { TEMP_FAILURE_RETRY(flock(lock_.get(), LOCK_EX)); }

std::vector<Observation> Suite::join(FindingList& findings) {
  std::map<std::string, Observation> observations;
  std::map<std::string, OutputFile> traces;
  std::set<std::string> timed;
  for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(folder_ / "tests"), {})) {
    if (!fs::exists(folder / kPartName)) continue;
    const Json part = read_part(folder / kPartName);
    const std::string test = part.at("test");
    for (Finding& finding : read_findings(folder / "findings.jsonl"))
      findings.add(std::move(finding));
    for (const Json& entry : part.at("protocols")) {
      const std::string name = entry.at("name");
      if (!is_plain_file_name(name)) throw Error(Location{folder / kPartName}, "it is damaged");
      Observation& all = observations[name];
      all.protocol = name;
      all.events += entry.at("events").get<std::uint64_t>();
      all.objects += entry.at("objects").get<std::uint64_t>();
      all.described.merge(entry.at("described").get<std::set<std::string>>());
      all.matched.merge(entry.at("matched").get<std::set<std::string>>());
      if (const std::string text = entry.at("checked"); !text.empty() && !all.checked) {
        all.checked = parse_json_model(text, folder / kPartName);
        all.checked->spec_text = entry.at("spec");
      }
      if (part.at("misuse")) continue;
      const Material material = decode_material(entry.at("material").get<std::string>());
      all.material.add_from(material);
      for (const Material::Mark& mark : material.marks())
        tests_by_call_.emplace(call_key(mark.event, mark.origin.where), test);
      const auto [file, is_new] = traces.try_emplace(name, folder_ / (name + ".traces"));
      if (is_new) file->second.write(kTraceFileHeader);
      append_traces(folder / (name + ".traces"), test, file->second);
      if (entry.at("timed")) timed.insert(name);
    }
  }
  for (auto& [name, file] : traces) file.commit();
  std::vector<Observation> joined;
  for (auto& [name, observation] : observations) {
    if (timed.contains(name)) {
      TraceInput input(std::vector<std::string>{folder_ / (name + ".traces")}, {});
      observation.alphabet = input.corpus.alphabet;
      observation.timed = std::move(input.timed);
    }
    joined.push_back(std::move(observation));
  }
  return joined;
}

std::vector<std::string> Suite::tests_at(const Finding& finding) const {
  std::vector<std::string> tests;
  for (auto [at, end] = tests_by_call_.equal_range(call_key(finding.event, finding.where));
       at != end; ++at)
    tests.push_back(at->second);
  sort_unique(tests);
  return tests;
}

}  // namespace heddle::cli
