#include "learn/specforge/specforge.h"

#include <tbb/parallel_for.h>

#include "automata/minimize.h"
#include "automata/product.h"
#include "core/text.h"
#include "learn/ktails.h"
#include "learn/specforge/state_based.h"
#include "rules/fission.h"

namespace heddle {
namespace {

std::size_t votes_needed(const std::string& selection, std::size_t models) {
  if (selection == "union") return 1;
  if (selection == "majority") return (models + 1) / 2;
  if (selection == "intersection") return models;
  const auto least = parse_number<std::size_t>(selection);
  if (!least || *least < 1 || *least > models) {
    throw Error(
        "cannot select by '{}': expected union, majority, intersection, or a number up to the {} "
        "taking part",
        selection, counted(models, "model"));
  }
  return *least;
}

}  // namespace

Dfa forge(std::span<const Nfa> models, const ForgeOptions& options) {
  const std::size_t needed = votes_needed(options.selection, models.size());
  std::map<Constraint, std::size_t> votes;
  for (const Nfa& model : models) {
    for (const Constraint& constraint : fission(model)) ++votes[constraint];
  }
  std::vector<Constraint> selected;
  for (const auto& [constraint, count] : votes) {
    const bool is_wanted =
        options.templates.empty() ||
        std::ranges::count(options.templates, kTemplateNames[index(constraint.kind)]) > 0;
    if (is_wanted && count >= needed) selected.push_back(constraint);
  }
  // No template rules out the empty trace, and no object has it.
  Dfa not_empty(models[0].event_count);
  const StateId begun = not_empty.add_state(true);
  for (const EventId event : not_empty.events()) {
    for (const StateId state : not_empty.states()) not_empty.set_edge(state, event, begun);
  }
  return minimize(intersect(fusion(selected, models[0].event_count), not_empty));
}

Learned learn_specforge(const Corpus& corpus, const MiningOptions& options) {
  std::vector<std::pair<std::string, std::function<Nfa()>>> miners{
      {"1-tails", [&] { return learn_ktails(corpus, 1); }},
      {"2-tails", [&] { return learn_ktails(corpus, 2); }}};
  const Contracts contracts = infer_contracts(corpus);
  std::vector<std::string> described;
  if (corpus.has_values()) {
    miners.insert(miners.end(),
                  {{"SEKT 1-tails", [&] { return learn_sekt(corpus, contracts, 1); }},
                   {"SEKT 2-tails", [&] { return learn_sekt(corpus, contracts, 2); }},
                   {"CONTRACTOR++", [&] { return learn_contractor(corpus, contracts, described); }},
                   {"optimistic TEMI", [&] { return learn_temi(corpus, contracts, true); }},
                   {"pessimistic TEMI", [&] { return learn_temi(corpus, contracts, false); }}});
  }
  for (const Model& model : options.forge.models) {
    miners.emplace_back(model.protocol, [&] { return to_nfa(project(model, corpus.alphabet)); });
  }
  std::vector<std::optional<Nfa>> results(miners.size());
  tbb::parallel_for(std::size_t{0}, miners.size(), [&](std::size_t i) {
    try {
      results[i] = miners[i].second();
    } catch (const TooManyStates&) {
      results[i].reset();
    }
  });
  std::vector<Nfa> models;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < miners.size(); ++i) {
    if (results[i]) {
      models.push_back(std::move(*results[i]));
      names.push_back(miners[i].first);
    } else {
      options.note(miners[i].first + " is left out, since it has too many states");
    }
  }
  options.note(fmt::format("{}{} took part",
                           corpus.has_values() ? "" : "the traces have no values, so only ",
                           listed(names, "and")));
  return {forge(models, options.forge)};
}

}  // namespace heddle
