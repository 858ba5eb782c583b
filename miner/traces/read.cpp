#include "traces/read.h"

#include <bit>
#include <filesystem>

#include "core/file_names.h"
#include "core/text.h"
#include "traces/abbadingo.h"
#include "traces/daikon.h"
#include "traces/folders.h"
#include "traces/json_lines.h"
#include "traces/log_file.h"
#include "traces/table_file.h"
#include "traces/trace_file.h"

namespace heddle {
namespace {

std::string_view format_for(LineReader& reader, const ReadOptions& options) {
  static const std::map<std::string, std::string_view> kByEnding{
      {".traces", "traces"}, {".csv", "csv"},      {".tsv", "csv"},
      {".jsonl", "jsonl"},   {".ndjson", "jsonl"}, {".abbadingo", "abbadingo"},
      {".dtrace", "daikon"}, {".decls", "daikon"}};
  if (!options.format.empty()) return options.format;
  if (!options.patterns.empty()) return "log";
  if (const auto known = kByEnding.find(format_of(reader.where().file)); known != kByEnding.end())
    return known->second;
  const std::string_view head = reader.peek();
  if (trim(head).starts_with('{') && trim(trim(head).substr(1)).starts_with('"')) return "jsonl";
  return looks_like_abbadingo(head, format_of(reader.where().file) == ".dat") ? "abbadingo"
         : has_table_header(head, options)                                    ? "csv"
                                                                              : "traces";
}

void read_all(std::span<const std::string> paths, const ReadOptions& options,
              const TraceSink& sink) {
  DaikonReader daikon(options.class_name, sink);
  for (const std::string& path : expand_folders(paths, options)) {
    LineReader reader(path);
    const std::string_view format = format_for(reader, options);
    if (format == "traces") read_trace_file(reader, sink);
    if (format == "csv") read_table(reader, options, sink);
    if (format == "jsonl") read_json_lines(reader, options, sink);
    if (format == "abbadingo") read_abbadingo(reader, options, sink);
    if (format == "log") read_log(reader, options, sink);
    if (format == "daikon") daikon.read(reader);
  }
  daikon.finish();
}

/// Passes on only the wanted events, so the others never reach the sink's alphabet.
class EventFilter {
 public:
  EventFilter(const std::vector<std::string>& wanted, const TraceSink& sink)
      : wanted_(wanted), sink_(sink) {}

  void take(const ReadTrace& trace) {
    events_.clear();
    history_.clear();
    times_.clear();
    lines_.clear();
    for (std::size_t i = 0; i < trace.events.size(); ++i) {
      const std::optional<EventId> event =
          trace.events[i] == kGap ? kGap : translate(trace.events[i]);
      if (!event) continue;
      events_.push_back(*event);
      if (!trace.history.empty()) history_.push_back(trace.history[i]);
      if (!trace.times.empty()) times_.push_back(trace.times[i]);
      if (!trace.lines.empty()) lines_.push_back(trace.lines[i]);
    }
    if (std::ranges::count(events_, kGap) == std::ssize(events_)) return;
    kept_any = true;
    sink_.take({events_, history_, trace.where, times_, lines_});
  }

  Alphabet all;
  bool kept_any = false;

 private:
  std::optional<EventId> translate(EventId event) {
    while (kept_.size() <= index(event)) {
      const std::string& name = all.names()[kept_.size()];
      const bool is_wanted = std::ranges::any_of(
          wanted_, [&](const std::string& call) { return stands_for(call, name); });
      kept_.push_back(is_wanted ? std::optional(sink_.alphabet.intern(name)) : std::nullopt);
    }
    return kept_[index(event)];
  }

  const std::vector<std::string>& wanted_;
  const TraceSink& sink_;
  std::vector<std::optional<EventId>> kept_;
  Trace events_;
  std::vector<ValuationId> history_;
  std::vector<Micros> times_;
  std::vector<std::uint32_t> lines_;
};

}  // namespace

void read_traces(std::span<const std::string> paths, const ReadOptions& options,
                 const TraceSink& sink) {
  if (options.events.empty()) return read_all(paths, options, sink);
  EventFilter filter(options.events, sink);
  read_all(paths, options,
           {filter.all, sink.values, [&](const ReadTrace& trace) { filter.take(trace); },
            sink.take_hash});
  if (!filter.kept_any)
    throw Error("--events keeps nothing: the traces have {}",
                listed_briefly(filter.all.sorted().names()));
}

bool TraceInput::is_sampled(TraceView trace) {
  if (halvings_ == 0) return true;
  while (name_hashes_.size() < corpus.alphabet.size())
    name_hashes_.push_back(std::hash<std::string>()(corpus.alphabet.names()[name_hashes_.size()]));
  std::uint64_t hash = 0;
  for (const EventId event : trace)
    hash = (std::rotl(hash, 23) ^ (event == kGap ? 1 : name_hashes_[index(event)])) *
           0x9E37'79B9'7F4A'7C15;
  return std::countl_zero(hash) >= halvings_;
}

void TraceInput::halve() {
  ++halvings_;
  Corpus kept(corpus.alphabet);
  for (const TraceId trace : corpus.traces()) {
    if (is_sampled(corpus[trace]))
      places_[index(kept.add(corpus[trace], corpus.objects(trace)))] = places_[index(trace)];
  }
  places_.resize(kept.size());
  corpus.swap_traces(kept);
}

void TraceInput::take(const ReadTrace& trace, std::size_t most_events) {
  constexpr std::size_t kFewestTraces = 1000;
  ++object_count;
  if (!trace.times.empty())
    timed.push_back(
        {{trace.events.begin(), trace.events.end()}, {trace.times.begin(), trace.times.end()}});
  if (!is_sampled(trace.events)) return;
  const TraceId id = corpus.add(trace.events);
  corpus.add_values(id, trace.history);
  if (index(id) < places_.size()) return;
  if (files_.empty() || files_.back() != trace.where.file) files_.push_back(trace.where.file);
  places_.emplace_back(files_.size() - 1, trace.where.line);
  while (corpus.distinct_length() > most_events && corpus.size() > kFewestTraces &&
         !corpus.has_values())
    halve();
}

TraceInput::TraceInput(std::span<const std::string> paths, const ReadOptions& options,
                       std::size_t most_events) {
  const auto can_be_reread = [](const std::string& path) {
    std::error_code missing;
    return std::filesystem::is_regular_file(path, missing) ||
           std::filesystem::is_directory(path, missing);
  };
  if (!std::ranges::all_of(paths, can_be_reread)) most_events = SIZE_MAX;
  read_traces(
      paths, options,
      {corpus.alphabet, &corpus.values(), [&](const ReadTrace& trace) { take(trace, most_events); },
       [&](std::string_view call, std::string_view hash, const Location& where) {
         if (hashes.emplace(call, hash).first->second != hash)
           throw Error(where,
                       "{} was described otherwise for an earlier file; record one of them again",
                       call);
       }});
}

Location TraceInput::where(TraceId trace) const {
  const auto [file, line] = places_[index(trace)];
  return {files_[file], line};
}

}  // namespace heddle
