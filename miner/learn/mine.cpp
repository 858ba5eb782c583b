#include "learn/mine.h"

#include <map>

#include "automata/minimize.h"
#include "automata/nfa.h"
#include "learn/auto.h"
#include "learn/call_sites.h"
#include "learn/cover.h"
#include "learn/dsm_im/dsm_im.h"
#include "learn/evidence.h"
#include "learn/ktails.h"
#include "learn/merge.h"
#include "learn/rule_learner.h"
#include "learn/rule_list.h"
#include "learn/specforge/specforge.h"
#include "learn/specforge/state_based.h"
#include "learn/stretches.h"

namespace heddle {
namespace {

/// Among fewer distinct traces none could stand out as deviant.
constexpr std::size_t kFewestForHabits = 10;

using Learner = Learned (*)(const Corpus&, const MiningOptions&);

Contracts contracts_for(const Corpus& corpus, const MiningOptions& options) {
  if (corpus.has_values()) return infer_contracts(corpus);
  throw Error(
      "{} needs the objects' values, and these traces have none; name 'fields' in the API "
      "description, or give Daikon's traces",
      options.miner);
}

Learned by_contractor(const Corpus& corpus, const MiningOptions& options) {
  std::vector<std::string> states;
  const Nfa nfa = learn_contractor(corpus, contracts_for(corpus, options), states);
  for (const std::string& state : states) options.note(state);
  return {determinize(nfa)};
}

const std::map<std::string, Learner>& learners() {
  using Options = MiningOptions;
  static const std::map<std::string, Learner> kLearners{
      {"auto", learn_auto},
      {"specforge", learn_specforge},
      {"contractor", by_contractor},
      {"sekt",
       [](const Corpus& corpus, const Options& options) {
         return Learned{determinize(learn_sekt(corpus, contracts_for(corpus, options), options.k))};
       }},
      {"temi",
       [](const Corpus& corpus, const Options& options) {
         return Learned{
             determinize(learn_temi(corpus, contracts_for(corpus, options), !options.pessimistic))};
       }},
      {"dsm-im", [](const Corpus& corpus,
                    const Options& options) { return Learned{learn_dsm_im(corpus, options)}; }},
      {"ktails",
       [](const Corpus& corpus, const Options& options) {
         return Learned{determinize(learn_ktails(corpus, options.k))};
       }},
      {"merge",
       [](const Corpus& corpus, const Options& options) {
         return Learned{learn_by_merging(sample_of(corpus, options))};
       }},
      {"rules", [](const Corpus& corpus, const Options& options) {
         return Learned{learn_by_rules(sample_of(corpus, options))};
       }}};
  return kLearners;
}

/// Where no object was seen from its start, the pieces are all that there is to learn from.
std::optional<Corpus> pieces_as_starts(const Corpus& corpus) {
  for (const TraceId trace : corpus.traces()) {
    if (corpus[trace].front() != kGap) return std::nullopt;
  }
  Corpus pieces(corpus.alphabet);
  for (const TraceId trace : corpus.traces()) {
    for_each_piece(corpus[trace], [&](const Piece& piece) {
      Trace events(piece.events.begin(), piece.events.end());
      if (!piece.ends) events.push_back(kGap);
      pieces.add(events, corpus.objects(trace));
    });
  }
  return sort_corpus(pieces).corpus;
}

/// Nothing is then known of starts, so an object may begin in any state.
Dfa start_anywhere(const Dfa& dfa) {
  Nfa nfa = to_nfa(dfa);
  for (const StateId state : dfa.states()) nfa.initial.push_back(state);
  return determinize(nfa);
}

}  // namespace

std::vector<std::string> miner_names() {
  std::vector<std::string> names;
  for (const auto& [name, learner] : learners()) names.push_back(name);
  return names;
}

Mined mine(const Corpus& unsorted, const MiningOptions& options) {
  options.progress("sorting traces");
  SortedCorpus sorted = sort_corpus(unsorted);
  for (const Model& model : options.forge.models) sorted.corpus.alphabet.adopt(model.alphabet);
  const std::optional<Corpus> pieces = pieces_as_starts(sorted.corpus);
  const Corpus& corpus = pieces ? *pieces : sorted.corpus;
  options.progress("learning");
  const Learner learner = learners().at(options.miner);
  Learned learned;
  if (lies_mostly_in_stretches(sorted.corpus) && !corpus.has_values() &&
      options.forge.models.empty()) {
    if (!pieces && corpus.size() >= kFewestForHabits) learned = learner(corpus, options);
    const Dfa dfa =
        learn_from_stretches(without(sorted.corpus, learned.deviants),
                             [&](const Corpus& shown) { return learner(shown, options).dfa; });
    learned.dfa =
        pieces ? project({.alphabet = sorted.corpus.alphabet, .dfa = cover(dfa, sorted.corpus)},
                         corpus.alphabet)
               : dfa;
  } else {
    learned = learner(corpus, options);
    if (pieces) learned = {cover(learned.dfa, corpus)};
  }
  if (pieces) learned.dfa = start_anywhere(learned.dfa);
  options.progress("gathering evidence");
  const std::optional<Corpus> filtered =
      learned.deviants.empty() ? std::nullopt : std::optional(without(corpus, learned.deviants));
  const Corpus& kept = filtered ? *filtered : corpus;
  Mined mined{{.miner = options.miner,
               .alphabet = corpus.alphabet,
               .dfa = minimize(cover(learned.dfa, kept))}};
  const Sample sample = for_judging(sample_of(kept, options), learned.flow);
  mined.model.evidence = gather_evidence(mined.model.dfa, kept, sample, options.roles);
  mined.model.rules = list_rules(mined.model.dfa, sample.tree, corpus);

  for (const auto& [trace, position] : learned.deviants) {
    if (const auto departure = find_departure(mined.model.dfa, corpus[trace])) {
      mined.deviations.push_back({sorted.original[index(trace)], *departure});
    }
  }
  std::ranges::sort(mined.deviations, {}, &Deviation::trace);
  mined.model = sorted_by_name(mined.model);
  return mined;
}

Model forge_models(const ForgeOptions& options) {
  Model forged{.miner = "specforge"};
  for (const Model& model : options.models) forged.alphabet.adopt(model.alphabet);
  std::vector<Nfa> models;
  models.reserve(options.models.size());
  for (const Model& model : options.models)
    models.push_back(to_nfa(dfa_over(model, forged.alphabet)));
  forged.dfa = forge(models, options);
  return sorted_by_name(forged);
}

}  // namespace heddle
