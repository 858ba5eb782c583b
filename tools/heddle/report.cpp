#include "report/findings.h"
#include "results.h"

namespace heddle::cli {

int report(const SuiteArguments& arguments) {
  Suite suite(arguments.folder);
  suite.wait_until_last();
  const FindingList findings =
      join_suite(suite, arguments.folder, {}, arguments.mining, arguments.report);
  const int status = report_findings(findings, arguments.report, stdout);
  tell(summarize(findings.all()));
  if (std::ranges::none_of(std::filesystem::directory_iterator(arguments.folder),
                           [](const auto& file) { return file.path().extension() == ".traces"; }))
    throw Error("no events: no test made a described call");
  return status;
}

}  // namespace heddle::cli
