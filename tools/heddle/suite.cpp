#include "suite.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <zlib.h>

#include "core/identifiers.h"
#include "core/line_reader.h"
#include "core/output_file.h"
#include "core/sort_unique.h"
#include "engine/test_part.h"
#include "report/findings.h"
#include "traces/read.h"
#include "traces/trace_file.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPartName = "part.cbor";

std::string call_key(const std::string& event, const Location& where) {
  return event + ' ' + where.text();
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
  write_file(folder_of(test) / kPartName, encode_part(test, is_misuse, observations));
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
    TestPart part = read_part(folder / kPartName);
    for (Finding& finding : read_findings(folder / "findings.jsonl"))
      findings.add(std::move(finding));
    if (!part.is_misuse) timed.merge(part.timed);
    for (Observation& seen : part.observations) {
      const std::string& name = seen.protocol;
      Observation& all = observations[name];
      all.protocol = name;
      all.events += seen.events;
      all.objects += seen.objects;
      all.described.merge(seen.described);
      all.matched.merge(seen.matched);
      if (!all.checked) all.checked = std::move(seen.checked);
      if (part.is_misuse) continue;
      all.material.add_from(seen.material);
      for (const Material::Mark& mark : seen.material.marks())
        tests_by_call_.emplace(call_key(mark.event, mark.origin.where), part.test);
      const auto [file, is_new] = traces.try_emplace(name, folder_ / (name + ".traces"));
      if (is_new) file->second.write(kTraceFileHeader);
      append_traces(folder / (name + ".traces"), part.test, file->second);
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
