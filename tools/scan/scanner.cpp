#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/ASTUnit.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/JSONCompilationDatabase.h>
#include <clang/Tooling/Tooling.h>

#include <filesystem>

#include "api/names.h"
#include "core/file_names.h"
#include "core/text.h"
#include "scan/declarations.h"
#include "scan/scan.h"

namespace heddle::scan {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using Macros = std::map<clang::SourceLocation, std::pair<std::string, const clang::MacroInfo*>>;

/// Those of the source that is most like the header, which say what it declares.
Words flags_from_database(const std::string& path, const std::string& header) {
  const std::string file = fs::is_directory(path) ? path + "/compile_commands.json" : path;
  std::string cause;
  auto database = clang::tooling::JSONCompilationDatabase::loadFromFile(
      file, cause, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!database || database->getAllFiles().empty())
    throw Error(Location{file}, "{}", database ? "it has no commands" : cause);
  const clang::tooling::CompileCommand command =
      clang::tooling::inferMissingCompileCommands(std::move(database))
          ->getCompileCommands(fs::absolute(header).string())
          .at(0);
  Words flags{"-working-directory", command.Directory};
  for (std::size_t i = 1; i < command.CommandLine.size(); ++i) {
    const std::string& word = command.CommandLine[i];
    for (const char* wanted : {"-I", "-D", "-U", "-std=", "-isystem", "-iquote", "-include",
                               "--sysroot", "--target", "-x"}) {
      if (word.starts_with(wanted)) flags.push_back(word);
      if (word == wanted && i + 1 < command.CommandLine.size())
        flags.push_back(command.CommandLine[++i]);
    }
  }
  return flags;
}

std::unique_ptr<clang::ASTUnit> parse(const Request& request, const Words& headers) {
  std::string source;
  for (const std::string& header : headers) source += fmt::format("#include \"{}\"\n", header);
  Words flags{"-resource-dir", HEDDLE_CLANG_RESOURCES, "-w",
              "-fretain-comments-from-system-headers"};
  if (!request.compile_commands.empty())
    std::ranges::copy(flags_from_database(request.compile_commands, request.headers[0]),
                      std::back_inserter(flags));
  flags.insert(flags.end(), request.flags.begin(), request.flags.end());
  const auto as = [&](const char* file, clang::DiagnosticConsumer* listener) {
    auto unit = clang::tooling::buildASTFromCodeWithArgs(
        source, flags, file, "clang-19", std::make_shared<clang::PCHContainerOperations>(),
        clang::tooling::getClangStripDependencyFileAdjuster(), {}, listener);
    return unit != nullptr && !unit->getDiagnostics().hasErrorOccurred() ? std::move(unit)
                                                                         : nullptr;
  };
  // ".h" may be either language.
  static clang::IgnoringDiagConsumer silent;
  std::unique_ptr<clang::ASTUnit> unit =
      format_of(headers[0]) == ".h" ? as("/heddle-scan.c", &silent) : nullptr;
  if (unit == nullptr) unit = as("/heddle-scan.cpp", nullptr);
  if (unit == nullptr) throw Error("the headers do not compile; give clang's flags after --");
  return unit;
}

class Scan {
 public:
  explicit Scan(clang::ASTUnit& unit)
      : unit_(unit), sources_(unit.getSourceManager()), all_{unit.getASTContext()} {}

  Draft run() {
    gather(*all_.context.getTranslationUnitDecl());
    Macros macros;
    for (const auto& [name, state] : unit_.getPreprocessor().macros()) {
      const clang::MacroInfo* const macro = unit_.getPreprocessor().getMacroInfo(name);
      if (macro != nullptr && is_ours(macro->getDefinitionLoc()))
        macros[macro->getDefinitionLoc()] = {name->getName().str(), macro};
    }
    find_result_codes(macros);
    describe_handles(all_, draft_);
    describe_classes(all_, draft_);
    std::set<std::string> described;
    for (const DraftProtocol& protocol : draft_.protocols) {
      for (const auto& [function, entries] : protocol.calls) described.insert(function);
    }
    for (const clang::FunctionDecl* function : all_.functions) {
      const std::string name = api::plain_name(function->getQualifiedNameAsString());
      if (!described.contains(name))
        draft_.left_out["it takes no object of these protocols"].insert(name);
    }
    for (const auto& [place, macro] : macros)
      note_forwarding(macro.first, *macro.second, described);
    return std::move(draft_);
  }

 private:
  /// In a named header, or in one that it includes in quotes.
  bool is_ours(clang::SourceLocation location) const {
    for (clang::FileID file = sources_.getFileID(sources_.getExpansionLoc(location));
         file != sources_.getMainFileID();) {
      const clang::SourceLocation included = sources_.getIncludeLoc(file);
      if (included.isInvalid() || *sources_.getCharacterData(included) != '"') return false;
      file = sources_.getFileID(included);
    }
    return true;
  }

  void gather(const clang::DeclContext& scope) {
    for (const clang::Decl* declaration : scope.decls()) {
      if (declaration->isImplicit() || !is_ours(declaration->getLocation()) ||
          declaration->getAccess() == clang::AS_private)
        continue;
      if (const auto* pattern = llvm::dyn_cast<clang::ClassTemplateDecl>(declaration))
        declaration = pattern->getTemplatedDecl();
      const auto* const function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      const auto* const record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
      const auto* const space = llvm::dyn_cast<clang::NamespaceDecl>(declaration);
      if (function != nullptr && !llvm::isa<clang::CXXMethodDecl>(function) &&
          function->getIdentifier() != nullptr && function->isFirstDecl())
        all_.functions.push_back(function);
      const bool is_class = record != nullptr && record->isThisDeclarationADefinition() &&
                            record->getIdentifier() != nullptr &&
                            !llvm::isa<clang::ClassTemplateSpecializationDecl>(record);
      if (is_class && std::ranges::any_of(
                          record->methods(),
                          [](const clang::CXXMethodDecl* method) { return !method->isImplicit(); }))
        all_.classes.push_back(record);
      const bool is_open = space != nullptr && !has_word(space->getName(), "internal detail impl");
      if (is_class || is_open || llvm::isa<clang::LinkageSpecDecl>(declaration))
        gather(*llvm::cast<clang::DeclContext>(declaration));
    }
  }

  static std::optional<std::int64_t> number_in(const clang::MacroInfo& macro) {
    std::string text;
    for (const clang::Token& token : macro.tokens()) {
      if (token.is(clang::tok::numeric_constant) && token.getLiteralData() != nullptr)
        text.append(token.getLiteralData(), token.getLength());
      else if (!token.isOneOf(clang::tok::l_paren, clang::tok::r_paren))
        text += token.is(clang::tok::minus) ? '-' : '?';
    }
    return macro.isObjectLike() ? parse_number<std::int64_t>(text) : std::nullopt;
  }

  /// Result codes are the run of distinct numbers, with one prefix, that has the first "..._OK".
  void find_result_codes(const Macros& macros) {
    std::map<std::int64_t, std::string> run;
    std::string run_prefix;
    unsigned run_line = 0;
    const auto has_success = [&] {
      return run.size() > 1 && std::ranges::any_of(run, [](const auto& entry) {
               return entry.second == "OK" || entry.second == "SUCCESS";
             });
    };
    for (const auto& [place, macro] : macros) {
      const std::string& name = macro.first;
      const std::optional<std::int64_t> number = number_in(*macro.second);
      const unsigned line = sources_.getSpellingLineNumber(place);
      const std::string prefix = name.substr(0, name.find('_'));
      if (!number || prefix != run_prefix || run.contains(*number) || line > run_line + 3) {
        if (has_success()) break;
        run.clear();
      }
      run_prefix = prefix;
      run_line = line;
      if (number && prefix != name) run[*number] = name.substr(prefix.size() + 1);
    }
    if (has_success()) draft_.outcomes[all_.result_codes = run_prefix] = run;
  }

  void note_forwarding(const std::string& name, const clang::MacroInfo& macro,
                       const std::set<std::string>& described) {
    if (!macro.isFunctionLike()) return;
    const auto calls =
        std::find_if(macro.tokens_begin(), macro.tokens_end(), [&](const clang::Token& token) {
          return token.is(clang::tok::identifier) &&
                 described.contains(token.getIdentifierInfo()->getName().str());
        });
    if (calls == macro.tokens_begin()) {
      if (calls != macro.tokens_end())
        draft_.macros[calls->getIdentifierInfo()->getName().str()] = name;
    } else if (calls != macro.tokens_end()) {
      draft_.left_out["it is a macro that does not always make its call"].insert(name);
    } else if (std::ranges::any_of(name, [](char c) { return c >= 'a' && c <= 'z'; })) {
      draft_.left_out["it is a macro that makes no described call"].insert(name);
    }
  }

  clang::ASTUnit& unit_;
  const clang::SourceManager& sources_;
  Declarations all_;
  Draft draft_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] void heddle_scan(const Request& request, Result& result) {
  Words headers;
  // One that is not here may be on the include path.
  for (const std::string& header : request.headers)
    headers.push_back(fs::exists(header) ? fs::absolute(header).string() : header);
  const std::unique_ptr<clang::ASTUnit> unit = parse(request, headers);
  const Draft draft = Scan(*unit).run();
  for (const DraftProtocol& protocol : draft.protocols)
    result.notes.push_back(
        fmt::format("{}: {}", protocol.name, counted(protocol.calls.size(), "call")));
  for (const auto& [reason, names] : draft.left_out)
    result.notes.push_back(fmt::format("left out, since {}: {}", reason,
                                       listed_briefly({names.begin(), names.end()})));
  if (!draft.protocols.empty()) result.description = to_toml(draft, request.headers);
}

}  // namespace heddle::scan
