#pragma once

// Each command takes its arguments as a struct, returns its exit status, and throws on bad input.
// Only main.cpp knows the command line.

#include <string>
#include <vector>

#include "learn/options.h"
#include "rules/formulas.h"
#include "scan/scan.h"
#include "service/daemon.h"
#include "traces/read.h"

namespace heddle::cli {

inline constexpr int kConforms = 0;
inline constexpr int kFails = 1;
inline constexpr int kBadInput = 2;

using Words = std::vector<std::string>;

struct FlagsArguments {
  Words apis;
  Words monitors;
  bool compile = false;
  bool link = false;
};
int flags(const FlagsArguments& arguments);

struct ScanArguments {
  scan::Request request;
  std::string output;
};
int scan_headers(const ScanArguments& arguments);

struct ExploreArguments {
  Words apis;
  std::string folder;
  Words flags;
  std::uint64_t seed = 1;
  double seconds = 20;
};
int explore_api(const ExploreArguments& arguments);

/// What becomes of a command's findings.
struct ReportArguments {
  Words fail_on;
  std::string baseline;
  std::string findings_file;
  std::string sarif_file;
  bool json = false;
};

struct RunArguments {
  std::string folder;
  LineOptions board;
  Words models;
  Words command;
  std::string test;
  bool is_misuse = false;
  bool joins = true;
  ReportArguments report;
  MiningOptions mining;
};
int run(const RunArguments& arguments);

struct SuiteArguments {
  std::string folder;
  ReportArguments report;
  MiningOptions mining;
};
int report(const SuiteArguments& arguments);

struct AcceptArguments {
  Words findings;
  std::string model;
  std::string baseline;
  std::string state;
};
int accept(const AcceptArguments& arguments);

/// Shows how a log's lines are read.
int preview(const Words& paths, const ReadOptions& options);

struct MineArguments {
  Words traces;
  ReadOptions reading;
  Words outputs;
  std::string base;
  MiningOptions mining;
  ReportArguments report;
};
int mine(const MineArguments& arguments);

struct RulesArguments {
  Words traces;
  ReadOptions reading;
  Words templates;
  TemplateOptions binding;
  bool json = false;
};
int rules(const RulesArguments& arguments);

struct CheckArguments {
  std::string model;
  Words traces;
  ReadOptions reading;
  ReportArguments report;
};
int check(const CheckArguments& arguments);

struct EvalArguments {
  std::string mined;
  std::string reference;
  Words traces;
  bool json = false;
};
int eval(const EvalArguments& arguments);

struct DiffArguments {
  std::string before;
  std::string after;
  std::string picture;
};
int diff(const DiffArguments& arguments);

struct DaemonArguments {
  DaemonOptions options;
  Words models;
  Words firmwares;
  Words lines;
  unsigned baud = 0;
};
int daemon(const DaemonArguments& arguments);

/// Of the commands that talk to a daemon.
struct ControlArguments {
  std::string state;
  std::multimap<std::string, std::string> parameters;
  Words outputs;
  bool json = false;
};
int status(const ControlArguments& arguments);
int fetch(const ControlArguments& arguments);
int promote(const ControlArguments& arguments);
int rollback(const ControlArguments& arguments);

int tracing(const ControlArguments& arguments);

struct ExportArguments {
  std::string model;
  Words outputs;
};
int export_model(const ExportArguments& arguments);

}  // namespace heddle::cli
