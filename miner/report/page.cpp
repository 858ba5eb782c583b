#include "report/page.h"

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "core/line_reader.h"
#include "core/text.h"
#include "model/spec_format.h"
#include "model/state_names.h"
#include "report/page_assets.h"
#include "report/picture.h"
#include "rules/sentence.h"

namespace heddle {
namespace {

constexpr std::size_t kMostFindings = 200;

std::string escape(std::string_view text) {
  return absl::StrReplaceAll(
      to_absl(text),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

/// The classes of the states and arrows on the way to the fault, as far as it can be followed.
std::string path_of(const Finding& finding, const Model& model) {
  std::span trace(finding.trace);
  if (trace.size() >= 2 && trace.back() == kGapName) trace = trace.first(trace.size() - 2);
  const auto after_gap = std::find(trace.rbegin(), trace.rend(), kGapName).base();
  for (const StateId first : model.dfa.states()) {
    StateId state = first;
    std::string path = state_class(state);
    for (auto name = after_gap; name != trace.end() && state != kNoState; ++name) {
      const std::optional<EventId> event = match_event(model, *name);
      const StateId from = std::exchange(state, event ? model.dfa.next(state, *event) : kNoState);
      if (state != kNoState && state != from)
        path += fmt::format(" {} {}", arrow_class(from, state), state_class(state));
    }
    if (state != kNoState || after_gap == trace.begin()) return path;
  }
  return "";
}

std::string quote_source(const Location& where) {
  constexpr std::size_t kContext = 2;
  constexpr std::size_t kWidest = 200;
  std::error_code missing;
  if (where.line == 0 || !std::filesystem::is_regular_file(where.file, missing)) return "";
  std::string html;
  try {
    LineReader reader(where.file);
    for (std::size_t number = 1; number <= where.line + kContext; ++number) {
      const auto line = reader.next();
      if (!line) break;
      if (number + kContext < where.line) continue;
      html += fmt::format("<{0}>{1:>5}  {2}\n</{0}>", number == where.line ? "mark" : "span",
                          number, escape(line->substr(0, kWidest)));
    }
  } catch (const Error&) {
    return "";
  }
  return "<pre>" + html + "</pre>";
}

std::string show_facts(const std::vector<std::pair<std::string, std::string>>& facts,
                       std::string_view style) {
  std::string html;
  for (const auto& [name, value] : facts) {
    if (!value.empty())
      html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", escape(name), escape(value));
  }
  return fmt::format("<dl class='{}'>{}</dl>\n", style, html);
}

std::string show_finding(const Finding& finding, const Model* model, const std::string& id,
                         PageOptions options) {
  const auto place = [&](const Location& where, const std::string& remark) {
    return fmt::format("<p><code>{}</code> {}</p>{}", escape(where.text()), escape(remark),
                       options.shows_sources ? quote_source(where) : "");
  };
  return fmt::format(
      "<article class='finding {0}' tabindex='0' data-path='{1}'><h4><b>{0}</b> "
      "{2}</h4>{3}{4}{5}</article>\n",
      kFindingKindNames[index(finding.kind)], model != nullptr ? path_of(finding, *model) : "",
      escape(finding.message),
      place(finding.where, finding.function.empty() ? "" : "in " + finding.function),
      finding.note ? place(finding.note->where, finding.note->text) : "",
      show_facts({{"history", fmt::format("{}", fmt::join(finding.history, " "))},
                  {"expected", listed_briefly(finding.expected, "or")},
                  {"rule", finding.rule},
                  {"count", with_commas(finding.count)},
                  {"tests", listed_briefly(finding.tests)},
                  {"id", id}},
                 "details"));
}

std::string show_rules(const Model& model) {
  std::string html;
  for (const SupportedRule& rule : model.rules) {
    html += fmt::format("<li>{} <small>{}</small></li>\n",
                        escape(to_sentence(rule.rule, model.alphabet)),
                        rule.applied > 0 ? spell_support(rule) : "");
  }
  for (const Deadline& deadline : model.deadlines)
    html += fmt::format("<li>{} <small>{}</small></li>\n", escape(to_sentence(deadline)),
                        spell_support(deadline));
  for (const std::string& formula : model.formulas)
    html += fmt::format("<li><code>{}</code></li>\n", escape(formula));
  return html.empty() ? "" : "<h3>Rules</h3><ul class='rules'>" + html + "</ul>\n";
}

std::string show_evidence(const Model& model) {
  if (!model.evidence) return "";
  const Evidence& evidence = *model.evidence;
  const std::vector<std::string> names = state_names(model);
  std::string rows;
  std::size_t settled = 0;
  for (const StateId state : model.dfa.states()) {
    std::vector<std::string> unsure;
    std::uint64_t visits = 0;
    for (const EventId symbol : evidence.counts.symbols()) {
      const bool is_end = symbol == evidence.counts.end_symbol();
      visits += evidence.counts(state, symbol);
      if ((is_end ? model.dfa.accepting(state) : model.dfa.allows(state, symbol)) ||
          evidence.sureness(state, symbol) >= Evidence::kSure) {
        ++settled;
      } else {
        unsure.push_back(is_end ? std::string(kEndName) : model.alphabet.name(symbol));
      }
    }
    rows += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        escape(names[index(state)]), with_commas(visits),
                        model.dfa.allowed(state).size(), escape(listed_briefly(unsure)));
  }
  return fmt::format(
      "<details><summary>Evidence: {}; {}% of all states' events are allowed or surely "
      "barred</summary>"
      "<table><tr><th>State</th><th>Visits</th><th>Allowed</th><th>Too little seen to "
      "bar</th></tr>\n{}</table></details>\n",
      counted(evidence.objects, "object"),
      100 * settled / (model.dfa.size() * evidence.counts.symbol_count()), rows);
}

/// The picture cuts long lists short.
std::string show_edges(const Model& model) {
  return fmt::format("<details><summary>All {}</summary><pre class='edges'>{}</pre></details>\n",
                     counted(model.dfa.edge_count(), "edge"), escape(spell_automaton(model)));
}

std::string show_section(const Section& section, PageOptions options) {
  std::string text;
  if (!section.findings.empty()) text += "<h3>Findings</h3>";
  for (std::size_t i = 0; i < std::min(section.findings.size(), kMostFindings); ++i) {
    text += show_finding(section.findings[i], section.model,
                         section.ids.empty() ? "" : std::to_string(section.ids[i]), options);
  }
  if (section.findings.size() > kMostFindings)
    text += fmt::format("<p>{} more are in findings.jsonl.</p>",
                        with_commas(section.findings.size() - kMostFindings));
  if (!section.drift.empty())
    text += fmt::format("<h3>{}</h3><pre class='drift'>{}</pre>\n", escape(section.drift_title),
                        escape(spell(section.drift)));
  if (section.model != nullptr)
    text += show_rules(*section.model) + show_evidence(*section.model) + show_edges(*section.model);
  return fmt::format(
      "<section><h2>{}</h2>{}<div class='columns'><figure title='Click for full "
      "size'>{}</figure><div>{}</div></div></section>\n",
      escape(section.title), show_facts(section.facts, "facts"), section.picture, text);
}

}  // namespace

std::string to_inline_svg(const Model& model) {
  try {
    const std::string svg = to_svg(model);
    // A large picture scrolls, rather than shrink until it cannot be read.
    const std::string rest = svg.substr(svg.find("<svg") + 4);
    return fmt::format("<svg style='min-width: {}px'{}",
                       std::stoi(rest.substr(rest.find('"') + 1, 9)), rest);
  } catch (const Error& error) {
    return fmt::format("<p>No picture: {}.</p>", escape(error.what()));
  }
}

std::string to_page(std::string_view title, std::span<const Section> sections,
                    PageOptions options) {
  std::string body;
  for (const bool has_findings : {true, false}) {
    for (const Section& section : sections)
      body += section.findings.empty() != has_findings ? show_section(section, options) : "";
  }
  return fmt::format(
      "<!doctype html>\n<html lang='en'><meta charset='utf-8'><meta name='viewport' "
      "content='width=device-width'>"
      "<link rel='icon' "
      "href='data:,'><title>{0}</title><style>{1}</style>\n<body{2}><h1>{0}</h1><p id='offline' "
      "hidden>The daemon does not "
      "answer.</p><main>\n{3}</main><script>{4}</script></body></html>\n",
      escape(title), kPageStyle, options.is_live ? " data-live" : "",
      body.empty() ? "<p>No events yet.</p>" : body, kPageScript);
}

std::string to_page(const Model& model) {
  const Section section{.title = model.protocol,
                        .facts = {{"model", describe_size(model)}},
                        .model = &model,
                        .picture = to_inline_svg(model)};
  return to_page("Heddle", {&section, 1}, {});
}

}  // namespace heddle
