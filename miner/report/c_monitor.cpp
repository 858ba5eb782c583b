#include "report/c_monitor.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "core/identifiers.h"
#include "core/installation.h"
#include "core/line_reader.h"
#include "core/text.h"
#include "monitor/monitor.h"
#include "runtime/names.h"

namespace heddle {
namespace {

using Numbers = std::vector<std::uint64_t>;

/// A monitor's clock wraps at 32 bits of microseconds.
constexpr Micros kLongestDeadline = Micros{30} * 60 * 1'000'000;

/// An event as the monitor's user names it, and one of the events that it stands for.
struct Column {
  std::string name;
  EventId example;
};

/// The model's events; then each call and each function, with any other outcome; then all else.
std::vector<Column> columns_of(Monitor& monitor) {
  const Model& model = monitor.model();
  std::vector<Column> columns;
  std::set<std::string, std::less<>> taken{std::string(kOtherEventName)};
  const auto add = [&](std::string_view name, std::string_view rest) {
    if (!name.empty() && taken.emplace(name).second)
      columns.push_back(
          {std::string(name), monitor.alphabet().intern(fmt::format("{}{}", name, rest))});
  };
  for (const std::string& name : model.alphabet.names()) add(name, "");
  for (const std::string& name : model.alphabet.names()) add(call_of(name), ":\u2026");
  for (const Deadline& deadline : model.deadlines) {
    for (const auto* list : {&deadline.after, &deadline.until}) {
      for (const std::string& name : *list) add(name, "");
    }
  }
  columns.push_back({std::string(kOtherEventName), monitor.alphabet().intern(kOtherEventName)});
  return columns;
}

std::string_view type_for(std::uint64_t largest) {
  return largest <= UINT8_MAX ? "uint8_t" : largest <= UINT16_MAX ? "uint16_t" : "uint32_t";
}

std::string spell_table(std::string_view prefix, std::string_view name, Numbers numbers) {
  constexpr std::size_t kPerLine = 16;
  if (numbers.empty()) numbers.push_back(0);
  std::string text = fmt::format("static const {} {}_{}[{}] = {{",
                                 type_for(std::ranges::max(numbers)), prefix, name, numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i)
    text += fmt::format("{}{}u,", i % kPerLine == 0 ? "\n  " : " ", numbers[i]);
  return text + "\n};\n";
}

/// Tarjan and Yao's row displacement: each row goes to the first place where its edges fit.
std::string spell_edges(std::string_view prefix, const Monitor& monitor,
                        std::span<const Column> columns) {
  const Dfa& dfa = monitor.model().dfa;
  Numbers rows;
  Numbers owners;
  Numbers targets;
  std::size_t first_free = 0;
  for (const StateId state : dfa.states()) {
    std::vector<std::pair<std::size_t, StateId>> edges;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const auto event = monitor.known(columns[column].example);
      if (event && dfa.allows(state, *event)) edges.emplace_back(column, dfa.next(state, *event));
    }
    const auto is_taken = [&](std::size_t entry) {
      return entry < owners.size() && owners[entry] != dfa.size();
    };
    // Holes far behind are given up, or a large model would take quadratic time.
    first_free = std::max(first_free, owners.size() - std::min(owners.size(), 16 * columns.size()));
    std::size_t row = first_free;
    while (std::ranges::any_of(edges, [&](const auto& edge) { return is_taken(row + edge.first); }))
      ++row;
    rows.push_back(row);
    owners.resize(std::max(owners.size(), row + columns.size()), dfa.size());
    targets.resize(owners.size());
    for (const auto& [column, to] : edges) {
      owners[row + column] = index(state);
      targets[row + column] = index(to);
    }
  }
  return spell_table(prefix, "row", rows) + spell_table(prefix, "owner", owners) +
         spell_table(prefix, "target", targets);
}

Numbers facts_of(const Monitor& monitor, std::span<const Column> columns) {
  const Dfa& dfa = monitor.model().dfa;
  Numbers bytes;
  std::size_t bits = 0;
  const auto add = [&](bool fact) {
    if (bits % 8 == 0) bytes.push_back(0);
    bytes.back() |= (fact ? 1U : 0U) << bits++ % 8;
  };
  for (const StateId state : dfa.states()) {
    for (const Column& column : columns)
      add(monitor.kind_of(state, column.example) == FindingKind::kViolation);
    add(dfa.accepting(state));
    add(monitor.is_sure(state, static_cast<EventId>(dfa.event_count())));
    add(!dfa.allowed(state).empty());
  }
  return bytes;
}

std::string spell_deadlines(std::string_view prefix, const Monitor& monitor,
                            std::span<const Column> columns) {
  const std::vector<Deadline>& deadlines = monitor.model().deadlines;
  Micros unit = 0;
  for (const Deadline& deadline : deadlines) unit = std::gcd(unit, deadline.within);
  unit = std::max<Micros>(unit, 1);
  Numbers within;
  for (const Deadline& deadline : deadlines) {
    if (deadline.within > kLongestDeadline)
      throw Error("a monitor's deadlines are of 30 minutes at most, unlike \"{}\"",
                  to_sentence(deadline));
    within.push_back(static_cast<std::uint64_t>(deadline.within / unit));
  }
  Numbers first{0};
  Numbers effects;
  for (const Column& column : columns) {
    const std::string& name = monitor.alphabet().name(column.example);
    for (std::size_t i = 0; i < deadlines.size(); ++i) {
      if (deadlines[i].is_met_by(name)) effects.push_back(2 * i);
      if (deadlines[i].starts_at(name)) effects.push_back(2 * i + 1);
    }
    first.push_back(effects.size());
  }
  return fmt::format("static const uint32_t {}_unit = {}u;\n", prefix, unit) +
         spell_table(prefix, "within", within) + spell_table(prefix, "first_effect", first) +
         spell_table(prefix, "effects", effects);
}

std::string installed_text(std::string_view name) {
  return read_text(installed_file(name), std::size_t{1} << 20);
}

}  // namespace

std::string to_c_monitor(const Model& model) {
  Monitor monitor(model);
  const std::vector<Column> columns = columns_of(monitor);
  std::string prefix = Identifiers(Identifiers::kAscii).make("", model.protocol);
  if (prefix.empty() || !absl::ascii_isalpha(static_cast<unsigned char>(prefix[0])) ||
      prefix == "heddle")
    prefix.insert(0, "protocol_");

  Identifiers identifiers(Identifiers::kAscii);
  std::vector<std::string> names;
  std::string constants;
  std::string strings;
  for (const Column& column : columns) {
    const char* const separator = names.empty() ? "" : ",\n";
    names.push_back(column.name);
    constants += fmt::format("{}  {}", separator, identifiers.make(prefix + "_on_", column.name));
    // Two question marks could begin a trigraph.
    strings += fmt::format("{}  \"{}\"", separator,
                           absl::StrReplaceAll(absl::CEscape(column.name), {{"?", "\\?"}}));
  }

  using Json = nlohmann::json;
  const auto dump = [](const Json& json) {
    return absl::StrReplaceAll(json.dump(-1, ' ', true, Json::error_handler_t::replace),
                               {{"*", "\\u002a"}, {"?", "\\u003f"}});
  };
  const std::string feed = fmt::format(
      "{}_feed_{:08x}", prefix, static_cast<std::uint32_t>(std::hash<std::string>()(dump(names))));
  const std::string head = dump({{"protocol", model.protocol},
                                 {"prefix", feed},
                                 {"events", names},
                                 {"hashes", model.hashes},
                                 {"deadlines", !model.deadlines.empty()}});
  return fmt::format("{}{} */\n\n", wire::kMonitorMark, head) +
         absl::StrReplaceAll(
             installed_text("monitor.h.in"),
             {{"@", prefix},
              {"$EVENTS", constants},
              {"$NAMES", strings},
              {"$EVENT_COUNT", std::to_string(columns.size())},
              {"$STATE_COUNT", std::to_string(model.dfa.size())},
              {"$DEADLINE_COUNT", std::to_string(model.deadlines.size())},
              {"$STATE", to_absl(type_for(model.dfa.size() + 1))},
              {"$MASK", to_absl(type_for((std::uint64_t{1} << model.deadlines.size()) - 1))},
              {"$TABLES", spell_edges(prefix, monitor, columns) +
                              spell_table(prefix, "facts", facts_of(monitor, columns)) +
                              spell_deadlines(prefix, monitor, columns)},
              {"$FEED", feed},
              {"$GATE", absl::StrReplaceAll(installed_text("include/heddle/gate.h"),
                                            {{"#include <heddle/frame.h>\n",
                                              installed_text("include/heddle/frame.h")}})}});
}

}  // namespace heddle
