#include "monitor/explain.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "core/text.h"
#include "rules/sentence.h"

namespace heddle {
namespace {

constexpr std::size_t kHistoryHead = 4;
constexpr std::size_t kHistoryTail = 20;

std::vector<std::string> spell_history(TraceView history, const Alphabet& alphabet) {
  if (history.size() <= kHistoryHead + kHistoryTail + 1) return alphabet.names(history);
  std::vector<std::string> names = alphabet.names(history.first(kHistoryHead));
  names.push_back(
      fmt::format("[{} more]", with_commas(history.size() - kHistoryHead - kHistoryTail)));
  for (const EventId event : history.last(kHistoryTail)) names.push_back(alphabet.name(event));
  return names;
}

std::string with_article(const std::string& noun) {
  const bool vowel = std::string_view("aeioAEIO").find(noun[0]) != std::string_view::npos;
  return (vowel ? "an " : "a ") + noun;
}

/// Quotes the broken rule that came into force last, and returns the length of the history then.
std::optional<std::size_t> quote_rule(const Monitor& monitor, TraceView trace, std::size_t position,
                                      Finding& finding) {
  const Model& model = monitor.model();
  // Looking further back would make a long trace with many faults take quadratic time.
  constexpr std::size_t kFurthest = 4096;
  const std::size_t first = position - std::min(position, kFurthest);
  Trace history(trace.begin() + static_cast<std::ptrdiff_t>(first),
                trace.begin() + static_cast<std::ptrdiff_t>(position));
  for (EventId& event : history) event = event == kGap ? kGap : monitor.known(event).value_or(kGap);
  if (first > 0) history.front() = kGap;
  const auto next = position < trace.size()
                        ? std::optional(monitor.known(trace[position]).value_or(kGap))
                        : std::nullopt;

  std::optional<std::size_t> latest;
  for (const SupportedRule& rule : model.rules) {
    // A rule that bars every event bars the new ones too.
    const bool bars_all = next == kGap && rule.rule.barred.size() == model.alphabet.size();
    const auto since = broken_since(rule.rule, history, bars_all ? EventId{} : next);
    if (!since || (latest && first + *since <= *latest)) continue;
    latest = first + *since;
    finding.rule = to_sentence(rule.rule, model.alphabet);
    if (rule.applied > 0) finding.rule += fmt::format(" ({})", spell_support(rule));
  }
  const bool is_whole = next != kGap && std::ranges::count(history, kGap) == 0;
  for (std::size_t i = 0; i < model.formulas.size() && is_whole && finding.rule.empty(); ++i) {
    const Dfa& dfa = monitor.formulas()[i];
    const StateId state = dfa.run(history);
    if (state != kNoState && !(next ? dfa.allows(state, *next) : dfa.accepting(state)))
      finding.rule = model.formulas[i];
  }
  return latest;
}

/// The trace up to the fault. A long one loses its loops, and so leads to the same state.
std::vector<std::string> spell_path(const Monitor& monitor, TraceView trace, std::size_t position) {
  constexpr std::size_t kLongestKept = 64;
  constexpr std::size_t kFurthest = 65536;
  const Dfa& dfa = monitor.model().dfa;
  Trace path;
  std::vector<StateId> states{position <= kFurthest ? kStart : kNoState};
  std::size_t at = 0;
  for (; at < position && states.back() != kNoState; ++at) {
    const std::optional<EventId> known =
        trace[at] != kGap ? monitor.known(trace[at]) : std::nullopt;
    path.push_back(trace[at]);
    states.push_back(known ? dfa.next(states.back(), *known) : kNoState);
    if (position <= kLongestKept) continue;
    states.erase(std::ranges::find(states, states.back()) + 1, states.end());
    path.resize(states.size() - 1);
  }
  if (position - at > kLongestKept) path.push_back(kGap);
  std::ranges::copy(trace.first(position).last(std::min(position - at, kLongestKept)),
                    std::back_inserter(path));
  if (position < trace.size()) path.insert(path.end(), {trace[position], kGap});
  return monitor.alphabet().names(path);
}

Finding begin_finding(FindingKind kind, const Monitor& monitor, TraceView trace,
                      std::size_t position, const Origin& origin) {
  return {.kind = kind,
          .protocol = monitor.model().protocol,
          .event = position < trace.size() ? monitor.alphabet().name(trace[position])
                                           : std::string(kEndName),
          .where = origin.where,
          .function = origin.function,
          .history = spell_history(trace.first(position), monitor.alphabet()),
          .trace = spell_path(monitor, trace, position)};
}

void add_note(Finding& finding, const Origin& origin, std::string text) {
  if (origin.where != finding.where) finding.note = {origin.where, std::move(text)};
}

std::string describe_call(const Finding& finding, const std::string& object,
                          const std::string& when) {
  switch (finding.kind) {
    case FindingKind::kNovel:
      return fmt::format("{} on {} {} has not been seen before", finding.event, object, when);
    case FindingKind::kDeviant:
      return fmt::format("{} on {} {} goes against the habit of nearly all others", finding.event,
                         object, when);
    default:
      return fmt::format("{} on {} is not allowed {}", finding.event, object, when);
  }
}

/// It is placed where the deadline began, since any later call may be the one that shows it.
Finding explain_lateness(const Monitor& monitor, TraceView trace, const Fault& fault,
                         const OriginOf& origin) {
  const Deadline& deadline = monitor.model().deadlines[*fault.deadline];
  std::size_t start = fault.position;
  for (std::size_t at = start; at > 0 && trace[at - 1] != kGap;) {
    --at;
    const std::string& name = monitor.alphabet().name(trace[at]);
    if (deadline.starts_at(name)) start = at;
    if (deadline.is_met_by(name) || start == at) break;
  }
  Finding finding = begin_finding(fault.kind, monitor, trace, start, origin(start));
  finding.message = fmt::format("{} on {} is not followed by {} within {}", listed(deadline.after),
                                with_article(finding.protocol), listed(deadline.until),
                                spell_duration(deadline.within));
  finding.rule = to_sentence(deadline);
  if (deadline.cases > 0) finding.rule += fmt::format(" ({})", spell_support(deadline));
  add_note(finding, origin(fault.position),
           fmt::format("{} came {} later", monitor.alphabet().name(trace[fault.position]),
                       spell_duration(fault.waited)));
  return finding;
}

}  // namespace

Finding explain(const Monitor& monitor, TraceView trace, const Fault& fault,
                const OriginOf& origin) {
  if (fault.deadline) return explain_lateness(monitor, trace, fault, origin);
  const Alphabet& alphabet = monitor.alphabet();
  const bool at_end = fault.position == trace.size();
  // An object that ends too soon is reported where it was made.
  Finding finding = begin_finding(fault.kind, monitor, trace, fault.position,
                                  origin(at_end ? 0 : fault.position));
  finding.expected = alphabet.names(fault.expected);
  if (fault.could_end) finding.expected.emplace_back(kEndName);

  const std::size_t cause =
      quote_rule(monitor, trace, fault.position, finding).value_or(fault.position);
  const std::string object = with_article(finding.protocol);
  if (at_end) {
    const std::string& last = alphabet.name(trace.back());
    finding.message =
        fault.kind == FindingKind::kNovel
            ? fmt::format("{} ends after {}, which has not been seen before", object, last)
            : fmt::format("{} from {} is left unfinished after {}", object,
                          call_of(alphabet.name(trace.front())), last);
    add_note(finding, origin(trace.size() - 1), "last used here");
  } else if (cause == 0) {
    finding.message =
        describe_call(finding, object, fault.position == 0 ? "at its start" : "this early");
  } else if (trace[cause - 1] == kGap) {
    finding.message = describe_call(finding, object, "in any state");
  } else {
    const std::string& earlier = alphabet.name(trace[cause - 1]);
    finding.message = describe_call(finding, object, "after " + earlier);
    add_note(finding, origin(cause - 1), earlier + " was here");
  }
  return finding;
}

Finding explain_deviation(Monitor& monitor, TraceView trace, std::size_t position,
                          const OriginOf& origin) {
  const std::vector<Fault> faults = monitor.judge(trace);
  Fault fault = faults.empty() ? Fault{.position = position} : faults.front();
  fault.kind = FindingKind::kDeviant;
  return explain(monitor, trace, fault, origin);
}

Finding explain_orphans(const Monitor& monitor, TraceView trace, std::size_t position,
                        const OriginOf& origin) {
  Finding finding =
      begin_finding(FindingKind::kViolation, monitor, trace, position, origin(position));
  finding.message = fmt::format("{} on {} whose children are still alive", call_of(finding.event),
                                with_article(finding.protocol));
  finding.rule = "a parent outlives its children (from the API description)";
  return finding;
}

Finding explain_use_after_destroy(const Monitor& monitor, TraceView trace, std::size_t destroyed_at,
                                  const OriginOf& origin) {
  const Alphabet& alphabet = monitor.alphabet();
  const std::size_t position = destroyed_at + 1;
  Finding finding =
      begin_finding(FindingKind::kViolation, monitor, trace, position, origin(position));
  const std::string_view destroy = call_of(alphabet.name(trace[destroyed_at]));
  const bool closes = absl::StrContains(absl::AsciiStrToLower(to_absl(destroy)), "close");
  const std::string_view ended = closes ? "closed" : "destroyed";
  finding.message = fmt::format("{} on {} that was {}", call_of(finding.event),
                                with_article(finding.protocol), ended);
  finding.expected = {std::string(kEndName)};
  add_note(finding, origin(destroyed_at), fmt::format("{} here", ended));
  if (!quote_rule(monitor, trace, position, finding)) {
    finding.rule = fmt::format("after {}, nothing (from the API description)", destroy);
  }
  return finding;
}

}  // namespace heddle
