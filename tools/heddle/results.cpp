#include "results.h"

#include "core/output_file.h"
#include "core/text.h"
#include "learn/stretches.h"
#include "report/export.h"
#include "report/findings.h"

namespace heddle::cli {
namespace {

std::size_t count_taken(const Model& model, const Material& material) {
  Corpus corpus;
  const std::vector<EventId> events = material.events_in(corpus.alphabet);
  for (std::size_t trace = 0; trace < material.size(); ++trace)
    corpus.add(material.events_of(trace, events));
  const Dfa dfa = project(model, corpus.alphabet);
  const Counts first = count_symbols(dfa, corpus);
  const Counts later = count_after_gaps(dfa, corpus, true);
  std::set<std::pair<StateId, EventId>> taken;
  dfa.for_each_edge([&](StateId from, EventId event, StateId) {
    if (first(from, event) + later(from, event) > 0)
      taken.emplace(from, *match_event(model, corpus.alphabet.name(event)));
  });
  return taken.size();
}

}  // namespace

std::string list_unmatched(const std::set<std::string>& described,
                           const std::set<std::string>& matched) {
  Words calls;
  std::ranges::set_difference(described, matched, std::back_inserter(calls));
  return listed_briefly(calls);
}

const Model& Results::add(const Observation& observation, const MiningOptions& options,
                          FindingList& findings) {
  const std::string& name = observation.protocol;
  const std::optional<Model> model = learn(observation, options, findings);
  const std::filesystem::path path = folder_ / (name + ".json");
  std::error_code missing;
  if (std::ranges::any_of(protected_, [&](const std::string& other) {
        return std::filesystem::equivalent(path, other, missing);
      })) {
    tell(fmt::format("{} is being checked against, so it stays as it is", path.string()));
  } else if (model) {
    write_model(*model, Words{path});
  }
  tell(fmt::format("{}: {} on {}; {}", name, counted(observation.events, "event"),
                   counted(observation.objects, "object"),
                   model ? "learned " + describe_size(*model) : "nothing was fit to learn from"));
  const std::string unmatched = list_unmatched(observation.described, observation.matched);
  if (!unmatched.empty()) tell(fmt::format("{}: never matched: {}", name, unmatched));

  const Model& shown =
      shown_.emplace_back(observation.checked ? *observation.checked : model.value_or(Model()));
  Section& section = sections_.emplace_back(name);
  section.facts = {{"events", with_commas(observation.events)},
                   {"objects", with_commas(observation.objects)},
                   {"never matched", unmatched}};
  if (observation.checked || model) {
    section.model = &shown;
    section.facts.emplace_back(observation.checked ? "checked model" : "learned model",
                               describe_size(shown));
    section.picture = to_inline_svg(shown);
  }
  if (observation.checked && model) {
    section.facts.emplace_back(
        "its edges that were taken",
        fmt::format("{} of {}", count_taken(shown, observation.material), shown.dfa.edge_count()));
  }
  return shown;
}

void Results::write_page(const FindingList& findings) {
  for (Section& section : sections_) {
    std::ranges::copy_if(findings.all(), std::back_inserter(section.findings),
                         [&](const Finding& finding) {
                           return finding.protocol == section.title && !finding.is_accepted;
                         });
  }
  write_file(folder_ / "report.html",
             to_page("Heddle: " + summarize(findings.all()), sections_, {.shows_sources = true}));
}

FindingList join_suite(Suite& suite, const std::filesystem::path& folder,
                       const Words& protected_files, const MiningOptions& options,
                       const ReportArguments& report) {
  Progress progress("joining the tests");
  FindingList findings;
  FindingList deviants;
  Results results(folder, protected_files);
  for (const Observation& observation : suite.join(findings))
    results.add(observation, progress.follow(options), deviants);
  for (Finding finding : deviants.all()) {
    finding.tests = suite.tests_at(finding);
    findings.add(std::move(finding));
  }
  apply_baseline(findings, report);
  results.write_page(findings);
  write_findings(findings.all(), folder / "findings.jsonl");
  return findings;
}

}  // namespace heddle::cli
