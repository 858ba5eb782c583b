// The plugin's entry: match, plan, emit.

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/TargetParser/Triple.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "api/flag.h"
#include "api/parser.h"
#include "pass/board.h"
#include "pass/catalog.h"
#include "pass/hosted.h"
#include "pass/source_events.h"

namespace heddle::pass {
namespace {

llvm::cl::list<std::string> api_flags(  // NOLINT(cert-err58-cpp): how LLVM declares options
    llvm::StringRef(api::kFlagName), llvm::cl::desc("An API description, from `heddle flags`"));

llvm::cl::list<std::string> monitor_flags(  // NOLINT(cert-err58-cpp)
    llvm::StringRef(api::kMonitorFlagName),
    llvm::cl::desc("A monitor to feed, from `heddle flags`"));

/// On a module that has its probes, perhaps from an earlier compilation.
constexpr llvm::StringRef kMark = "heddle.instrumented";

/// With monitors, only their protocols are left in the description.
std::vector<Feed> read_feeds(api::Description& description) {
  std::vector<Feed> feeds;
  for (const std::string& flag : monitor_flags) {
    const Feed& feed = feeds.emplace_back(api::path_from_flag(flag));
    const auto protocol = std::ranges::find(description, feed.protocol(), &api::Protocol::name);
    if (protocol != description.end()) feed.check(*protocol);
  }
  std::erase_if(description, [&](const api::Protocol& protocol) {
    return !feeds.empty() && std::ranges::count(feeds, protocol.name, &Feed::protocol) == 0;
  });
  if (description.empty())
    throw Error("the monitor is of '{}', and no such protocol is described", feeds[0].protocol());
  return feeds;
}

bool instrument(llvm::Module& module) {
  if (module.getNamedMetadata(kMark) != nullptr) return false;
  if (api_flags.empty()) throw Error("no API description: compile with $(heddle flags --api API)");
  std::vector<std::string> paths;
  for (const std::string& flag : api_flags) paths.push_back(api::path_from_flag(flag));
  api::Description description = api::read_descriptions(paths);
  describe_source_events(module, description);
  const std::vector<Feed> feeds = read_feeds(description);

  Matches matches = match_functions(module, description);
  drop_lent_bodies(module, matches);
  expose_indirect_calls(module, matches);
  const Plan plan = plan_probes(module, matches);
  // With `main` registered, `heddle run` can tell a program that matched nothing from a plain one.
  const llvm::Function* const main = module.getFunction("main");
  const bool defines_main = main != nullptr && !main->isDeclaration();
  if (plan.sites.empty() && plan.returning_twice.empty() && !defines_main) return false;
  module.getOrInsertNamedMetadata(kMark)->addOperand(llvm::MDNode::get(module.getContext(), {}));
  const std::string catalog = write_catalog(description, plan.sites);
  if (feeds.empty() && llvm::Triple(module.getTargetTriple()).getOS() != llvm::Triple::UnknownOS) {
    emit_hosted_probes(module, plan, catalog);
  } else {
    emit_board_probes(module, description, plan, catalog, feeds);
  }
  return true;
}

/// Without -g, lines are tracked only because `heddle flags` asked. Carrying them through the
/// optimiser would add 5% to compiling.
bool drop_own_lines(llvm::Module& module) {
  const auto* const units = module.getNamedMetadata("llvm.dbg.cu");
  const auto is_wanted = [](const llvm::Function& function) {
    return function.hasFnAttribute("use-sample-profile");
  };
  llvm::LLVMContext& context = module.getContext();
  if (units == nullptr || !module.debug_compile_units().empty() ||
      llvm::any_of(module, is_wanted) || context.getLLVMRemarkStreamer() != nullptr ||
      context.getDiagHandlerPtr()->isAnyRemarkEnabled("inline") ||
      context.getDiagHandlerPtr()->isAnyRemarkEnabled("loop-vectorize")) {
    return false;
  }
  return llvm::StripDebugInfo(module);
}

struct TracePass : llvm::PassInfoMixin<TracePass> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*unused*/) {
    try {
      const bool has_probes = instrument(module);
      if (!drop_own_lines(module) && !has_probes) return llvm::PreservedAnalyses::all();
    } catch (const Error& error) {
      const std::string place = error.where().file.empty() ? "heddle" : error.where().text();
      module.getContext().emitError(place + ": " + error.what());
    }
    return llvm::PreservedAnalyses::none();
  }

  /// Or it would be skipped at -O0.
  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming)
};

/// At the start of the pipeline no call has yet been inlined or turned into another.
void register_pass(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(TracePass());
      });
}

}  // namespace
}  // namespace heddle::pass

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Heddle", LLVM_VERSION_STRING, heddle::pass::register_pass};
}
