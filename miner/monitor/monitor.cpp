#include "monitor/monitor.h"

#include <algorithm>

#include "core/sort_unique.h"
#include "core/text.h"
#include "rules/formulas.h"

namespace heddle {

Monitor::Monitor(Model model)
    : model_(std::move(model)), alphabet_(model_.alphabet), quick_(model_.dfa) {
  std::vector<StateId> all;
  for (const StateId state : model_.dfa.states()) {
    believe({state});
    all.push_back(state);
  }
  anywhere_ = believe(all);
  for (const std::string& text : model_.formulas)
    formulas_.push_back(to_dfa(parse_formula(text, {}), alphabet_));
}

void Monitor::skip_if_changed(std::string_view call, std::string_view hash) {
  const auto own = model_.hashes.find(call);
  if (own == model_.hashes.end() || own->second == hash ||
      std::ranges::count(changed_calls_, call) > 0)
    return;
  changed_calls_.emplace_back(call);
  model_.dfa.for_each_edge([&](StateId from, EventId event, StateId) {
    if (function_of(alphabet_.name(event)) == call) quick_.set_edge(from, event, kNoState);
  });
}

std::string warn_of_changes(const std::vector<std::string>& calls) {
  return fmt::format("warning: {} described otherwise than for the model, and so not judged",
                     listed_briefly(calls) + (calls.size() == 1 ? " is" : " are"));
}

Monitor::Belief Monitor::believe(std::vector<StateId> states) {
  sort_unique(states);
  if (!states.empty() && states.back() == kNoState) states.pop_back();
  return states.empty() ? kImpossible : static_cast<Belief>(beliefs_.insert(states).first);
}

std::optional<EventId> Monitor::known(EventId event) const {
  return index(event) < model_.alphabet.size() ? event : match_event(model_, alphabet_.name(event));
}

Monitor::Belief Monitor::step(Belief belief, EventId event) {
  const auto [entry, is_new] = steps_.try_emplace({belief, event}, kImpossible);
  if (const auto label = is_new ? known(event) : std::nullopt) {
    std::vector<StateId> targets;
    for (const StateId state : beliefs_[index(belief)])
      targets.push_back(model_.dfa.next(state, *label));
    entry->second = believe(std::move(targets));
  }
  return entry->second;
}

/// Either the faulty call did nothing, or it did what it does elsewhere.
Monitor::Belief Monitor::recover(Belief belief, EventId event) {
  const Belief elsewhere = step(anywhere_, event);
  if (elsewhere == kImpossible) return anywhere_;
  std::vector<StateId> states;
  for (const Belief part : {belief, elsewhere}) {
    states.insert(states.end(), beliefs_[index(part)].begin(), beliefs_[index(part)].end());
  }
  return believe(std::move(states));
}

bool Monitor::allows_call(StateId state, EventId event) const {
  const std::string_view call = call_of(alphabet_.name(event));
  return std::ranges::any_of(model_.dfa.allowed(state), [&](EventId allowed) {
    return call_of(alphabet_.name(allowed)) == call;
  });
}

bool Monitor::is_sure(StateId state, EventId symbol) const {
  return !model_.evidence || model_.evidence->sureness(state, symbol) >= Evidence::kSure;
}

FindingKind Monitor::kind_of(StateId state, EventId event) const {
  const auto label = known(event);
  // The caller does not choose a call's outcome. Only a written model can rule one out.
  if ((model_.evidence || !label) && allows_call(state, event)) return FindingKind::kNovel;
  if (label ? is_sure(state, *label) : !model_.evidence) return FindingKind::kViolation;
  if (label) return FindingKind::kNovel;

  // A new outcome is as forbidden as the call is with the outcomes that were seen.
  const std::string_view call = call_of(alphabet_.name(event));
  bool sure = false;
  for (const EventId twin : model_.alphabet.events()) {
    if (call_of(alphabet_.name(twin)) == call) sure = sure || is_sure(state, twin);
  }
  return sure ? FindingKind::kViolation : FindingKind::kNovel;
}

Fault Monitor::fault_at(Belief belief, std::size_t position) const {
  const auto [entry, is_new] = expected_.try_emplace(belief);
  auto& [expected, could_end] = entry->second;
  for (const StateId state : is_new ? beliefs_[index(belief)] : std::span<const StateId>()) {
    expected = union_of(expected, model_.dfa.allowed(state));
    could_end = could_end || model_.dfa.accepting(state);
  }
  Fault fault{FindingKind::kNovel, position, expected, could_end};
  fault.object_was_finished = fault.could_end && fault.expected.empty();
  return fault;
}

void Monitor::advance(TraceView trace, std::size_t offset, std::span<const std::size_t> unfinished,
                      Belief& kept, std::vector<Fault>& faults) {
  const Dfa& dfa = quick_;
  Belief belief = kept;
  if (belief == kSpent) return;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const EventId event = trace[i];
    if (index(belief) < dfa.size() && index(event) < dfa.event_count()) [[likely]] {
      const StateId next = dfa.next(static_cast<StateId>(belief), event);
      if (next != kNoState) [[likely]] {
        belief = static_cast<Belief>(next);
        continue;
      }
    }
    const bool is_skipped =
        event == kGap ||
        (!changed_calls_.empty() &&
         std::ranges::count(changed_calls_, function_of(alphabet_.name(event))) > 0);
    const Belief next = is_skipped ? anywhere_ : step(belief, event);
    if (next != kImpossible) {
      belief = next;
      continue;
    }
    const auto [verdict, is_new] = verdicts_.try_emplace({belief, event});
    if (is_new) {
      const bool is_barred = in_all(
          belief, [&](StateId state) { return kind_of(state, event) == FindingKind::kViolation; });
      verdict->second = {is_barred ? FindingKind::kViolation : FindingKind::kNovel,
                         recover(belief, event)};
    }
    if (!std::binary_search(unfinished.begin(), unfinished.end(), i) ||
        in_all(belief, [&](StateId state) { return !allows_call(state, event); })) {
      faults.push_back(fault_at(belief, offset + i));
      faults.back().kind = verdict->second.first;
      if (faults.back().object_was_finished && faults.back().kind == FindingKind::kViolation) {
        kept = kSpent;
        return;
      }
    }
    belief = verdict->second.second;
  }
  kept = belief;
}

void Monitor::end(Belief belief, std::size_t length, std::vector<Fault>& faults) const {
  if (belief == kSpent || std::ranges::any_of(beliefs_[index(belief)], [&](StateId state) {
        return model_.dfa.accepting(state);
      }))
    return;
  faults.push_back(fault_at(belief, length));
  const auto end = static_cast<EventId>(model_.dfa.event_count());
  if (in_all(belief, [&](StateId state) { return is_sure(state, end); }))
    faults.back().kind = FindingKind::kLeak;
}

std::vector<Fault> Monitor::judge(TraceView trace) {
  std::vector<Fault> faults;
  Belief belief{};
  advance(trace, 0, {}, belief, faults);
  if (trace.empty() || trace.front() != kGap) end(belief, trace.size(), faults);
  return faults;
}

}  // namespace heddle
