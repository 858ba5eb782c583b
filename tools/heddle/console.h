#pragma once

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

#include "commands.h"
#include "model/model.h"
#include "monitor/finding.h"

namespace heddle::cli {

/// Prints "heddle: MESSAGE" on stderr.
void tell(std::string_view message);

/// Tells the current stage every two seconds, so quick work stays quiet.
class Progress {
 public:
  explicit Progress(std::string_view stage);
  void set(std::string_view stage);

  /// `options`, reporting here.
  MiningOptions follow(MiningOptions options);

 private:
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::string stage_;
  std::jthread ticker_;
};

void apply_baseline(FindingList& findings, const ReportArguments& arguments);

/// Prints the findings on `stream`, writes their files, and returns the exit status.
int report_findings(const FindingList& findings, const ReportArguments& arguments,
                    std::FILE* stream);

}  // namespace heddle::cli
