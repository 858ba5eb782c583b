#pragma once

#include <list>

#include "commands.h"
#include "console.h"
#include "report/page.h"
#include "suite.h"

namespace heddle::cli {

/// The models and the page in a run's folder.
class Results {
 public:
  /// A model in `protected_files` is being checked against, and is not replaced.
  Results(std::filesystem::path folder, Words protected_files)
      : folder_(std::move(folder)), protected_(std::move(protected_files)) {}

  /// Learns and saves the protocol's model. Returns the one to show: the checked one, if any.
  const Model& add(const Observation& observation, const MiningOptions& options,
                   FindingList& findings);

  void write_page(const FindingList& findings);

 private:
  std::filesystem::path folder_;
  Words protected_;
  std::list<Model> shown_;
  std::vector<Section> sections_;
};

/// "a and b": the described functions that no program has a call to.
std::string list_unmatched(const std::set<std::string>& described,
                           const std::set<std::string>& matched);

/// Joins a suite's parts, and writes what one run would have.
FindingList join_suite(Suite& suite, const std::filesystem::path& folder,
                       const Words& protected_files, const MiningOptions& options,
                       const ReportArguments& report);

}  // namespace heddle::cli
