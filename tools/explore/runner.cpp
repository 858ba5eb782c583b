#include "explore/runner.h"

#include <sys/socket.h>
#include <sys/wait.h>

#include "compiler/flags.h"
#include "core/child_process.h"
#include "core/file_names.h"
#include "core/line_reader.h"
#include "core/output_file.h"
#include "core/sort_unique.h"
#include "core/text.h"
#include "explore/source.h"

namespace heddle::explorer {
namespace {

namespace fs = std::filesystem;

bool has_ending(const std::string& word, std::string_view endings) {
  return !word.starts_with('-') && std::ranges::count(split_words(endings), format_of(word)) > 0;
}

/// Those that the description or the flags name, or else those that the sources include in quotes.
Words find_headers(const api::Description& description, const Words& flags) {
  Words headers;
  for (const api::Protocol& protocol : description)
    std::ranges::copy(protocol.headers, std::back_inserter(headers));
  std::ranges::copy_if(flags, std::back_inserter(headers),
                       [](const std::string& word) { return has_ending(word, ".h .hh .hpp"); });
  const bool are_named = !headers.empty();
  for (const std::string& source : flags) {
    if (are_named || !has_ending(source, ".c .cc .cpp .cxx")) continue;
    LineReader reader(source);
    while (const auto line = reader.next()) {
      const std::vector<std::string_view> words = split_words(*line);
      if (words.size() < 2 || words[0] != "#include" || !words[1].starts_with('"')) continue;
      const fs::path name = words[1].substr(1, words[1].size() - 2);
      headers.push_back(fs::exists(fs::path(source).parent_path() / name)
                            ? fs::path(source).parent_path() / name
                            : name);
    }
  }
  if (headers.empty())
    throw Error(
        "no header declares the calls: name one after --, or in the description's 'headers'");
  for (std::string& header : headers)
    header = fs::exists(header) ? fs::canonical(header).string() : header;
  sort_unique(headers);
  return headers;
}

}  // namespace

class Runner::Sink final : public SliceSink {
 public:
  std::uint64_t begin(ProtocolId /*protocol*/) override { return ++serials_; }
  bool take(const Slice& slice) override {
    if (catalog[slice.protocol].name != protocol) return false;
    for (const StepId step : slice.steps) {
      if (step != kGapStep && catalog[step].finished) events.push_back(catalog[step].event);
    }
    return false;
  }
  const SliceLimits& limits() const override { return limits_; }
  void count_lost(std::uint64_t /*events*/) override {}
  void note_trouble(const std::string& sentence) override { trouble = sentence; }

  std::string protocol;
  Words events;
  std::string trouble;

 private:
  SliceLimits limits_{.tombstones = 16, .steps = kNowhere};
  std::uint64_t serials_ = 0;
};

Runner::Folder::Folder() {
  std::string name = fs::temp_directory_path() / "heddle-explore-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw Error("cannot make a scratch folder: {}", system_error_text());
  path = name;
}

Runner::Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

void Runner::build(const Words& apis, const Words& flags) const {
  const auto compile = [&](const char* compiler, const Words& options, const Words& rest) {
    Words command{compiler,
                  "-O0",
                  "-w",
                  "-Qunused-arguments",
                  "-fsanitize=address,undefined",
                  "-fno-sanitize-recover=all"};
    for (const Words& part : {options, rest})
      command.insert(command.end(), part.begin(), part.end());
    if (wait_for(spawn({command})) != 0) throw Error("cannot build the driver");
  };
  Words options;
  Words sources;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (has_ending(flags[i], ".c .cc .cpp .cxx"))
      sources.push_back(flags[i]);
    else if (!has_ending(flags[i], ".h .hh .hpp") || (i > 0 && flags[i - 1] == "-include"))
      options.push_back(flags[i]);
  }
  // The library is built plain: what it does inside is not its client's protocol.
  Words linked = compile_flags(apis);
  linked.push_back(link_flag());
  for (const std::string& source : sources) {
    linked.push_back(folder_.path / fmt::format("{}.o", linked.size()));
    compile("clang-19", options, {"-c", source, "-o", linked.back()});
  }
  write_file(folder_.path / "driver.cpp",
             driver_source(description_, find_headers(description_, flags)));
  linked.insert(linked.end(), {folder_.path / "driver.cpp", "-o", folder_.path / "driver"});
  options.emplace_back("-std=c++20");
  std::erase_if(options, [](const std::string& word) {
    return word.starts_with("-std=") && word != "-std=c++20";
  });
  compile("clang++-19", linked, options);
}

Runner::Runner(const Words& apis, const api::Description& description, const Words& flags)
    : description_(description),
      sink_(std::make_shared<Sink>()),
      collector_(listener_, [this](const std::string&) { return sink_; }) {
  build(apis, flags);
  fs::create_directory(folder_.path / "work");
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot talk to the driver: {}", system_error_text());
  channel_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  Words environment = listener_.environment();
  // Reports are not read, so the quickest death will do.
  environment.insert(environment.end(), {"ASAN_OPTIONS=detect_leaks=0:symbolize=0:handle_segv=0:"
                                         "hard_rss_limit_mb=1024:max_allocation_size_mb=512",
                                         "UBSAN_OPTIONS=symbolize=0"});
  driver_ = spawn({{"env", "-C", folder_.path / "work", "prlimit", "--core=0", "--fsize=1000000000",
                    "../driver"},
                   environment,
                   theirs.get(),
                   theirs.get()});
}

Runner::~Runner() {
  kill(driver_, SIGKILL);
  waitpid(driver_, nullptr, 0);
}

Trial Runner::run(std::size_t protocol, std::span<const Action> actions) {
  sink_->protocol = description_[protocol].name;
  std::string line = std::to_string(protocol);
  for (const Action& action : actions) line += fmt::format(" {} {}", action.call, action.seed);
  line += '\n';
  std::array<char, 32> answer{};
  ssize_t got = send(channel_.get(), line.data(), line.size(), MSG_NOSIGNAL);
  while (got > 0 && (got = recv(channel_.get(), answer.data(), answer.size(), MSG_DONTWAIT)) < 0 &&
         errno == EAGAIN) {
    collector_.poll(channel_.get());
    got = 1;
  }
  const auto returned =
      got > 0 ? parse_number<int>(trim({answer.data(), static_cast<std::size_t>(got)}))
              : std::nullopt;
  if (!returned || !sink_->trouble.empty()) throw Error("the driver has failed {}", sink_->trouble);
  collector_.settle();
  Trial trial{std::exchange(sink_->events, {})};
  if (*returned < 0) return {.uncallable = -1 - *returned};
  trial.has_died = trial.events.size() == static_cast<std::size_t>(*returned) &&
                   trial.events.size() < actions.size();
  // A create that failed leaves no object, and a call on none is no event.
  if (trial.events.size() != static_cast<std::size_t>(*returned)) trial = {};
  return trial;
}

}  // namespace heddle::explorer
