#include "console.h"
#include "core/installation.h"
#include "core/output_file.h"

namespace heddle::cli {

int scan_headers(const ScanArguments& arguments) {
  scan::Result result;
  reinterpret_cast<scan::Scanner>(load_module_symbol("libheddle_scanner.so", scan::kScannerName))(
      arguments.request, result);
  for (const std::string& note : result.notes) tell(note);
  if (result.description.empty())
    throw Error("the headers have no type with calls that make and use it");
  write_file(arguments.output, result.description);
  return kConforms;
}

}  // namespace heddle::cli
