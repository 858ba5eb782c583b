#include <absl/strings/str_split.h>
#include <oneapi/tbb/global_control.h>

#include <CLI/CLI.hpp>
#include <optional>

#include "commands.h"
#include "console.h"
#include "learn/mine.h"
#include "manual.h"
#include "monitor/finding.h"
#include "rules/templates.h"

namespace heddle::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "heddle " HEDDLE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Example:\n"
        "  clang-19 $(heddle flags --api zlib) app.c -lz -o app\n"
        "  heddle run -o learned -- ./app\n"
        "  heddle run -o checked --check learned/gzfile.json -- ./app other-input\n\n"
        "Exit status: 0 conforms, 1 failing findings, 2 bad usage or input.");
    add_scan();
    add_flags();
    add_run();
    add_report();
    add_explore();
    add_mine();
    add_rules();
    add_check();
    add_eval();
    add_diff();
    add_accept();
    add_export();
    add_daemon();
    add_controls();
    add_manual();
  }

  int execute(int count, char** words) {
    // The parser would take clang's flags for further headers.
    if (count > 1 && std::string_view(words[1]) == "scan") {
      char** const dashes = std::find(words, words + count, std::string_view("--"));
      scan_.request.flags.assign(std::min(dashes + 1, words + count), words + count);
      count = static_cast<int>(dashes - words);
    }
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? kConforms : kBadInput;
    }
    if (!chosen_) {
      fmt::print(stderr, "{}", app_.help());
      return kBadInput;
    }
    std::optional<tbb::global_control> limit;
    if (threads_ > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, threads_);
    return instead_ ? instead_() : chosen_();
  }

 private:
  template <class Arguments>
  CLI::App& add_command(const char* name, const char* summary, const std::string& example,
                        int (*command)(const Arguments&), const Arguments& arguments) {
    return *app_.add_subcommand(name, summary)
                ->footer("Example:\n  " + example)
                ->callback([this, command, &arguments] {
                  chosen_ = [command, &arguments] { return command(arguments); };
                });
  }

  /// An option that takes one value each time, and so never swallows a positional argument.
  static CLI::Option* add_repeated(CLI::App& command, const char* name, Words& values,
                                   const std::string& help, const char* type) {
    return command.add_option(name, values, help)->allow_extra_args(false)->option_text(type);
  }

  void add_mining_options(CLI::App& command, MiningOptions& options) {
    command.add_option("--miner", options.miner, "The learner")
        ->check(CLI::IsMember(miner_names()))
        ->capture_default_str();
    command.add_option("--seed", options.seed, "The same input and seed give the same model")
        ->capture_default_str();
    command.add_option("-k", options.k, "The length of the tails, for ktails and sekt")
        ->check(CLI::Range(0, 1000))
        ->capture_default_str();
    const std::map<std::string, HistoryFeature> features{{"seen", HistoryFeature::kSeen},
                                                         {"position", HistoryFeature::kPosition}};
    command.add_option("--history", options.history, "How dsm-im describes a prefix's events")
        ->transform(CLI::CheckedTransformer(features))
        ->option_text("{seen,position}=seen");
    command.add_flag("--pessimistic", options.pessimistic,
                     "Have temi keep only the edges that were seen");
    command
        .add_option("--select", options.forge.selection,
                    "Which constraints specforge keeps: union, majority, intersection, or those of "
                    "at least X models")
        ->option_text("HOW=intersection");
    add_repeated(command, "--templates", options.forge.templates,
                 "The templates of specforge: of AF, NF, AP, AIF, NIF and AIP; all by default",
                 "A,B,...")
        ->delimiter(',')
        ->transform(
            CLI::IsMember(Words(kTemplateNames.begin(), kTemplateNames.end()), CLI::ignore_case));
    command.add_flag("!--no-transformer", options.use_transformer,
                     "Have auto do without the Transformer, even where in doubt");
    command.add_option("--threads", threads_, "The most threads to use; all cores by default")
        ->check(CLI::Range(1, 4096));
  }

  void add_traces(CLI::App& command, Words& traces, ReadOptions& options) {
    options.note = tell;
    command.add_option("traces", traces, "Trace files, folders, or - for standard input")
        ->required();
    command.add_option("--format", options.format, "Theirs, where neither ending nor content says")
        ->check(CLI::IsMember(kTraceFormats));
    command
        .add_option("--protocol", options.protocol,
                    "The protocol's name, which also picks its file in a run's folder")
        ->option_text("NAME");
    add_repeated(command, "--object-column", options.object_columns,
                 "The columns, keys or groups that tell objects apart", "A,B,...=object")
        ->delimiter(',');
    add_repeated(command, "--event-column", options.event_columns, "Those that name the event",
                 "A,B,...=event")
        ->delimiter(',');
    CLI::Option* const regex = add_repeated(
        command, "--regex", options.patterns,
        "Read logs by this pattern, with the groups (?<event>...) and (?<object>...). May repeat",
        "RE2");
    command
        .add_option("--separator", options.separator,
                    "A pattern for the lines of a log at which all objects end")
        ->option_text("RE2")
        ->needs(regex);
    command
        .add_flag_callback(
            "--preview",
            [this, &traces, &options] { instead_ = [&] { return preview(traces, options); }; },
            "Only show how the log's lines are read")
        ->needs(regex);
    command.add_option("--class", options.class_name, "The class to follow in Daikon's traces")
        ->option_text("NAME");
    add_repeated(command, "--events", options.events, "Keep only these events or calls", "A,B,...")
        ->delimiter(',');
  }

  static void add_gate_options(CLI::App& command, ReportArguments& report) {
    Words& kinds = report.fail_on;
    Words choices(kFindingKindNames.begin(), kFindingKindNames.end());
    choices.emplace_back("none");
    kinds = {"violation", "leak"};
    add_repeated(command, "--fail-on", kinds,
                 "The findings that give exit status 1: violation, leak, novel, deviant, or none",
                 "KIND,...=violation,leak")
        ->delimiter(',')
        ->check(CLI::IsMember(choices));
    command
        .add_option("--baseline", report.baseline, "Findings that are known, from 'heddle accept'")
        ->option_text("FILE");
    command.add_option("--sarif", report.sarif_file, "Also write the findings as SARIF")
        ->option_text("FILE");
  }

  static void add_report_options(CLI::App& command, ReportArguments& report) {
    add_gate_options(command, report);
    command.add_option("--findings", report.findings_file, "Also write the findings as JSON lines")
        ->option_text("FILE");
    command.add_flag("--json", report.json, "Print the findings as JSON lines");
  }

  void add_scan() {
    CLI::App& command =
        add_command("scan", "Write an API description from headers; clang's flags follow --",
                    "heddle scan include/queue.h -o api.toml -- -Iinclude", scan_headers, scan_);
    command.add_option("headers", scan_.request.headers, "The library's public headers")
        ->required();
    command.add_option("-o,--output", scan_.output, "The description to write")
        ->required()
        ->option_text("FILE");
    command
        .add_option("-p,--compile-commands", scan_.request.compile_commands,
                    "Take flags from this compile_commands.json, or its folder")
        ->option_text("PATH");
  }

  void add_explore() {
    CLI::App& command = add_command(
        "explore", "Learn a library's protocols by calling it; this executes its code",
        "heddle explore --api api.toml -o out -- queue.c -Iinclude", explore_api, explore_);
    add_repeated(command, "--api", explore_.apis, "An API description. May repeat", "API")
        ->required();
    command.add_option("-o,--output", explore_.folder, "The folder for models and traces")
        ->required()
        ->option_text("DIR");
    command.add_option("--seed", explore_.seed, "Of the sequences")->capture_default_str();
    command.add_option("--seconds", explore_.seconds, "The longest to explore for")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    command.add_option("flags", explore_.flags,
                       "The library's sources, headers and flags for clang, after --");
    command.positionals_at_end();
  }

  void add_flags() {
    CLI::App& command =
        add_command("flags", "Print the compiler flags that instrument a program",
                    "clang-19 $(heddle flags --api api.toml) app.c -o app", flags, flags_);
    add_repeated(command, "--api", flags_.apis,
                 "An API description: a file, or a built-in name such as zlib. May repeat", "API");
    add_repeated(command, "--monitor", flags_.monitors,
                 "Feed this generated monitor instead of tracing. May repeat", "FILE.h");
    command.add_flag("--compile", flags_.compile, "Only the flags for compiling");
    command.add_flag("--link", flags_.link, "Only the flags for linking");
  }

  void add_run() {
    CLI::App& command =
        add_command("run", "Run an instrumented command, learn its protocols, and check it",
                    "heddle run -o out --check gzfile.json -- ./app input.txt", run, run_);
    command.add_option("-o,--output", run_.folder, "The folder for models, traces and findings")
        ->required()
        ->option_text("DIR");
    add_repeated(command, "--check", run_.models, "A model to hold the command to. May repeat",
                 "MODEL");
    add_gate_options(command, run_.report);
    CLI::Option* const test =
        command
            .add_option("--test", run_.test,
                        "Add to the folder under this name, beside other tests")
            ->option_text("NAME");
    command
        .add_flag("--misuse", run_.is_misuse,
                  "The test misuses the API on purpose: learn nothing, and fail on nothing")
        ->needs(test);
    command.add_flag("!--no-report", run_.joins, "Leave models and the page to 'heddle report'")
        ->needs(test);
    add_mining_options(command, run_.mining);
    CLI::Option* const firmware =
        command.add_option("--firmware", run_.board.firmware, kFirmwareHelp)->option_text("ELF");
    command
        .add_option("--serial", run_.board.path,
                    "Its serial device, pipe or capture; the command's output by default")
        ->option_text("PATH")
        ->needs(firmware);
    command.add_option("--baud", run_.board.baud, kBaudHelp)->needs(firmware);
    command.add_option("command", run_.command, "The command and its arguments, after --");
    command.positionals_at_end();
  }

  void add_mine() {
    CLI::App& command =
        add_command("mine", "Learn a model from trace files",
                    "heddle mine out/gzfile.traces -o gzfile.json -o gzfile.svg", mine, mine_);
    add_traces(command, mine_.traces, mine_.reading);
    add_repeated(command, "-o,--output", mine_.outputs, kOutputHelp, "MODEL");
    command.add_option("--base", mine_.base, "A .spec to keep as it is, and to add to")
        ->option_text("SPEC");
    add_mining_options(command, mine_.mining);
    add_report_options(command, mine_.report);
  }

  void add_rules() {
    CLI::App& command = add_command(
        "rules", "List the rules that trace files keep",
        "heddle rules out/gzfile.traces\n  heddle rules out/gzfile.traces -f 'G(x -> XF y)'", rules,
        rules_);
    add_traces(command, rules_.traces, rules_.reading);
    CLI::Option* const formula =
        add_repeated(command, "-f,--formula", rules_.templates,
                     "List the bindings of this LTL template instead. May repeat", "LTL");
    TemplateOptions& binding = rules_.binding;
    add_repeated(command, "-e,--event", binding.fixed_events,
                 "An atom that is an event, as those in quotes are. May repeat", "EVENT")
        ->needs(formula);
    command
        .add_flag("--allow-same-bindings", binding.allow_same_bindings,
                  "Let variables stand for the same event")
        ->needs(formula);
    command.add_option("--support", binding.min_support, "The fewest cases in which it must hold")
        ->needs(formula)
        ->capture_default_str();
    command
        .add_option("--confidence", binding.min_confidence,
                    "The least share of its cases in which it must hold")
        ->check(CLI::Range(0.0, 1.0))
        ->needs(formula)
        ->capture_default_str();
    command.add_flag("--json", rules_.json, "Print one JSON array");
  }

  void add_check() {
    CLI::App& command = add_command("check", "Report the traces that break a model",
                                    "heddle check gzfile.json out/gzfile.traces", check, check_);
    command.add_option("model", check_.model, "The model")->required();
    add_traces(command, check_.traces, check_.reading);
    add_report_options(command, check_.report);
  }

  void add_eval() {
    CLI::App& command =
        add_command("eval", "Print a model's precision, recall and F against another",
                    "heddle eval mined.json reference.fsm", eval, eval_);
    command.add_option("mined", eval_.mined, "The model to judge")->required();
    command.add_option("reference", eval_.reference, "The model that is right")->required();
    add_repeated(command, "--traces", eval_.traces,
                 "Also print pair-F and the share accepted on this trace file. May repeat", "FILE");
    command.add_flag("--json", eval_.json, "Print one JSON object");
  }

  void add_export() {
    CLI::App& command =
        add_command("export", "Convert a model", "heddle export gzfile.json -o gzfile.svg",
                    export_model, export_);
    command.add_option("model", export_.model, "The model")->required();
    add_repeated(command, "-o,--output", export_.outputs, kOutputHelp, "FILE")->required();
  }

  void add_diff() {
    CLI::App& command =
        add_command("diff", "Show what each of two models allows that the other does not",
                    "heddle diff old.json new.json", diff, diff_);
    command.add_option("old", diff_.before, "What only this one allows is marked -")->required();
    command.add_option("new", diff_.after, "What only this one allows is marked +")->required();
    command.add_option("-o,--output", diff_.picture, "Also draw the difference, as .svg or .dot")
        ->option_text("FILE");
  }

  void add_report() {
    CLI::App& command = add_command(
        "report", "Learn from all the tests that have added to a folder, and list their findings",
        "heddle report out --sarif heddle.sarif", report, suite_);
    command.add_option("folder", suite_.folder, "That of 'heddle run --test'")->required();
    add_report_options(command, suite_.report);
    add_mining_options(command, suite_.mining);
  }

  void add_accept() {
    CLI::App& command =
        add_command("accept", "Allow what findings report",
                    "heddle accept out/findings.jsonl 2 --model queue.spec\n  heddle accept out "
                    "--baseline heddle.baseline\n  heddle accept --state state 3",
                    accept, accept_);
    command
        .add_option(
            "findings", accept_.findings,
            "A findings.jsonl or its folder, then perhaps which of its lines; or a daemon's ids")
        ->required();
    CLI::Option* const model =
        command.add_option("--model", accept_.model, "Add the edges to this model")
            ->option_text("MODEL");
    CLI::Option* const baseline =
        command.add_option("--baseline", accept_.baseline, "Add the findings to this file")
            ->option_text("FILE")
            ->excludes(model);
    command.add_option("--state", accept_.state, "The running daemon's folder")
        ->option_text("DIR")
        ->excludes(model, baseline);
  }

  void add_manual() {
    CLI::App& command =
        *app_.add_subcommand("manual", "Print the man page, or a shell's completions")
             ->footer("Example:\n  source <(heddle manual bash)");
    command.add_option("form", manual_form_, "What to print")
        ->required()
        ->check(CLI::IsMember({"man", "bash", "zsh", "fish"}));
    command.callback([this] {
      chosen_ = [this] {
        return fmt::print("{}", to_manual(describe(app_), manual_form_)), kConforms;
      };
    });
  }

  static Usage describe(const CLI::App& command) {
    Usage usage{command.get_name(), command.get_description(), command.get_footer()};
    for (const CLI::Option* option : command.get_options()) {
      const std::string value = option->get_items_expected_max() == 0 || option->get_positional()
                                    ? ""
                                : option->get_option_text().empty() ? option->get_type_name()
                                                                    : option->get_option_text();
      usage.options.push_back(
          {absl::StrSplit(option->get_name(option->get_positional(), true), ','), value,
           option->get_description()});
    }
    for (const CLI::App* inner : command.get_subcommands({}))
      usage.commands.push_back(describe(*inner));
    return usage;
  }

  void add_daemon() {
    CLI::App& command =
        add_command("daemon", "Learn from running services and check them",
                    "heddle daemon --state state --socket /run/heddle.sock --http 127.0.0.1:7464",
                    daemon, daemon_);
    DaemonOptions& options = daemon_.options;
    command.add_option("--state", options.state, "The folder for models and findings")
        ->required()
        ->option_text("DIR");
    command
        .add_option("--socket", options.socket,
                    "Programs with HEDDLE_SOCKET=PATH attach; DIR/heddle.sock by default")
        ->option_text("PATH");
    command.add_option("--group", options.group, "Let this group's programs attach, too")
        ->option_text("NAME");
    command
        .add_option("--http", options.http,
                    "Serve the page, /metrics and /api; a port alone means loopback")
        ->option_text("HOST:PORT");
    add_repeated(command, "--allow-host", options.allowed_hosts,
                 "A name by which it is reached. May repeat", "NAME");
    add_repeated(command, "--check", daemon_.models,
                 "A model to enforce, besides the promoted ones. May repeat", "MODEL");
    add_repeated(command, "--firmware", daemon_.firmwares, kFirmwareHelp, "ELF");
    add_repeated(command, "--serial", daemon_.lines,
                 "Its serial device, pipe or capture. The pair may repeat", "PATH");
    command.add_option("--baud", daemon_.baud, kBaudHelp);
    FleetOptions& fleet = options.fleet;
    CLI::Option* const nats =
        add_repeated(command, "--nats", fleet.urls,
                     "Join a fleet through this server, or that of HEDDLE_NATS. May repeat", "URL")
            ->envname("HEDDLE_NATS");
    command
        .add_option("--role", fleet.role,
                    "A host serves programs, and a miner learns from the hosts")
        ->check(CLI::IsMember({"host", "miner"}))
        ->capture_default_str()
        ->needs(nats);
    command.add_option("--nats-creds", fleet.credentials, "A NATS credentials file")
        ->option_text("FILE")
        ->needs(nats);
    command
        .add_option("--nats-ca", fleet.authority,
                    "The authority that signed the server's certificate")
        ->option_text("PEM")
        ->needs(nats);
    CLI::Option* const key =
        command.add_option("--nats-key", fleet.key, "The key of this daemon's certificate")
            ->option_text("PEM");
    key->needs(command.add_option("--nats-cert", fleet.certificate, "This daemon's certificate")
                   ->option_text("PEM")
                   ->needs(nats, key));
    command.add_option("--spool", fleet.spool_bytes, "The most to keep while the server is away")
        ->transform(CLI::AsSizeValue(false))
        ->option_text("SIZE=64MB")
        ->needs(nats);
    add_mining_options(command, options.mining);
  }

  void add_controls() {
    const auto add_control = [&](const char* name, const char* summary, const char* rest,
                                 int (*run)(const ControlArguments&)) -> CLI::App& {
      CLI::App& command = add_command(
          name, summary, fmt::format("heddle {} --state state{}", name, rest), run, control_);
      command.add_option("--state", control_.state, "The running daemon's folder")
          ->required()
          ->option_text("DIR");
      return command;
    };
    const auto add_parameter = [&](CLI::App& command, const std::string& name, const char* help) {
      return command.add_option_function<std::string>(
          name,
          [this, name](const std::string& value) {
            control_.parameters.emplace(name.substr(name.find_first_not_of('-')), value);
          },
          help);
    };
    const char* const protocol = "SERVICE/PROTOCOL, or PROTOCOL if only one service has it";
    add_control("status", "Show a daemon's services, versions, drift and findings", "", status)
        .add_flag("--json", control_.json, "Print one JSON object");
    CLI::App& fetching =
        add_control("fetch", "Write one of a daemon's models", " server/stmt -o stmt.spec", fetch);
    add_parameter(fetching, "protocol", protocol);
    add_parameter(fetching, "--version", "A number, enforced, or learned, which is the default");
    add_repeated(fetching, "-o,--output", control_.outputs, kOutputHelp, "FILE")->required();
    CLI::App& promoting =
        add_control("promote", "Have a daemon enforce a model", " server/stmt", promote);
    add_parameter(promoting, "protocol", protocol);
    add_parameter(promoting, "--version", "The latest learned one by default");
    add_parameter(add_control("rollback", "Undo the latest promotion", " server/stmt", rollback),
                  "protocol", protocol);
    CLI::App& switching =
        add_control("tracing", "Switch a service's tracing on or off, or sample it",
                    " server on --sample 100", tracing);
    add_parameter(switching, "service", "Its name")->required();
    add_parameter(switching, "switch", "")->check(CLI::IsMember({"on", "off"}));
    add_parameter(switching, "--sample", "Trace one object in this many")
        ->check(CLI::Range(1, 1'000'000));
  }

  static constexpr const char* kFirmwareHelp = "Listen to a board that runs this file";
  static constexpr const char* kBaudHelp = "The rate to set a serial device to";
  static constexpr const char* kOutputHelp =
      "A file to write; its ending picks .json, .spec, .fsm, .dot, .svg, .mmd, .pml, .html or .h. "
      "May "
      "repeat";

  CLI::App app_{"Learns how a C or C++ API is meant to be used, and holds programs to it.",
                "heddle"};
  std::function<int()> chosen_;
  std::function<int()> instead_;
  std::size_t threads_ = 0;
  ScanArguments scan_;
  ExploreArguments explore_;
  FlagsArguments flags_;
  RunArguments run_;
  SuiteArguments suite_;
  AcceptArguments accept_;
  std::string manual_form_;
  MineArguments mine_;
  RulesArguments rules_;
  CheckArguments check_;
  EvalArguments eval_;
  DiffArguments diff_;
  ExportArguments export_;
  DaemonArguments daemon_;
  ControlArguments control_;
};

}  // namespace
}  // namespace heddle::cli

int main(int count, char** words) {
  using heddle::Error;
  try {
    const int status = heddle::cli::CommandLine().execute(count, words);
    if (std::fflush(stdout) != 0)
      throw Error("cannot write the output: {}", heddle::system_error_text());
    return status;
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.diagnostic().c_str());
  } catch (const std::bad_alloc&) {
    std::fputs("heddle: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "heddle: error: %s\n", error.what());
  }
  return heddle::cli::kBadInput;
}
