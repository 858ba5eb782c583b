// Turns `result = f(mode)` into
//
//   before = heddle_open(&gate, key(object));
//   result = f(mode);
//   heddle_close(&gate, before, site | outcome(result), traits | label(mode), now(), object);
//
// A monitor has functions of its own for those two, and takes its event in place of the site.

#include "pass/board.h"

#include <heddle/frame.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <functional>

#include "pass/prober.h"
#include "pass/values.h"
#include "runtime/wire.h"

namespace heddle::pass {
namespace {

using llvm::Value;
using Kind = api::ObjectSource::Kind;

/// As many as a monitor keeps for each object.
constexpr std::size_t kMostPolls = 4;

bool is_on_global(const api::Call& call) { return call.object.kind == Kind::kGlobal; }

class BoardProber final : public Prober {
 public:
  BoardProber(llvm::Module& module, const api::Description& description,
              std::span<const Feed> feeds)
      : Prober(module), description_(description), feeds_(feeds) {}

  void add_catalog(std::size_t site_count, const std::string& catalog) {
    const std::uint64_t hash = llvm::xxh3_64bits(catalog);
    seed_ = static_cast<std::uint32_t>(hash);
    const std::string symbol = fmt::format("heddle.sites.{:016x}", hash);
    std::string text;
    llvm::raw_string_ostream(text).write_escaped(catalog);
    // No flag but R: the sections are not loaded, and the linker keeps them all the same.
    module_.appendModuleInlineAsm(fmt::format(
        ".ifndef {0}\n.pushsection {1},\"R\",%progbits\n.weak {0}\n{0}: .space {2}\n.popsection\n"
        ".pushsection {3},\"R\",%progbits\n.4byte {0}, {4}\n.ascii \"{5}\"\n.popsection\n.endif",
        symbol, wire::kSitesSection, site_count, wire::kCatalogSection, seed_, text));
    first_site_ =
        llvm::cast<llvm::GlobalVariable>(module_.getOrInsertGlobal(symbol, builder_.getInt8Ty()));
    first_site_->setDSOLocal(true);
  }

 private:
  /// One for the whole firmware, zero at first.
  Value* shared_word(std::string_view kind, const std::string& name) {
    auto* const word = llvm::cast<llvm::GlobalVariable>(module_.getOrInsertGlobal(
        fmt::format("heddle.{}.{:016x}", kind, llvm::xxh3_64bits(name)), builder_.getInt32Ty()));
    word->setInitializer(builder_.getInt32(0));
    word->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    word->setVisibility(llvm::GlobalValue::HiddenVisibility);
    return word;
  }

  Value* gate_of(const api::Protocol& protocol) { return shared_word("gate", protocol.name); }

  const Feed* feed_of(const Site& site) const {
    const auto feed = std::ranges::find(feeds_, site.entry.protocol->name, &Feed::protocol);
    return feed != feeds_.end() ? &*feed : nullptr;
  }

  std::string symbol(const Site& site, std::string_view part) const {
    const Feed* const feed = feed_of(site);
    return feed != nullptr ? feed->symbol(part) : fmt::format("heddle_{}_v1", part);
  }

  void resume_after(llvm::CallBase& call) override {
    for (const api::Protocol& protocol : description_) {
      Value* const before =
          move_to(&call).CreateLoad(builder_.getInt32Ty(), gate_of(protocol), true);
      Value* const kept = llvm::IRBuilder<>(&call.getFunction()->getEntryBlock().front())
                              .CreateAlloca(before->getType());
      builder_.CreateStore(before, kept, true);
      move_to(after_return(call));
      builder_.CreateStore(builder_.CreateLoad(before->getType(), kept, true), gate_of(protocol),
                           true);
    }
  }

  Entered enter(const Site& site, llvm::CallBase& call, std::uint64_t number) override {
    const api::Call& described = *site.entry.call;
    const auto& clock = site.entry.protocol->clock;
    if (described.object.kind == Kind::kThread || described.parent || !site.fields.empty() ||
        (clock && clock->getter.empty()))
      throw Error(described.where,
                  "a board or a monitor has no threads, parents, fields or monotonic clock");
    Value* const object = object_before(site, call);
    Value* const label = described.label ? label_code(site, call) : nullptr;
    // Objects in one region of memory keep their offsets, and so never share a key.
    Value* const region = builder_.CreateLShr(object, 32 - HEDDLE_KEY_SHIFT);
    Value* const key = builder_.CreateTrunc(
        builder_.CreateAdd(object, builder_.CreateMul(region, builder_.getInt64(0x9E37))),
        builder_.getInt32Ty());
    const std::uint32_t flags = (described.pure || described.on_change ? 0 : HEDDLE_ACTS) |
                                (object_comes_after(described) ? HEDDLE_MAKING : 0);
    Value* const before =
        call_probe(symbol(site, "open"), builder_.getInt32Ty(),
                   {gate_of(*site.entry.protocol),
                    builder_.CreateOr(builder_.CreateShl(key, HEDDLE_KEY_SHIFT), flags)});
    return {before, object, label, number};
  }

  void leave(const Site& site, Entered entered, llvm::CallBase& call) override {
    Value* const outcome = outcome_code(site, call);
    entered.object = object_after(site, call, entered.object, outcome);
    close(site, entered, outcome);
  }

  void leave_by_throw(const Site& site, Entered entered) override {
    close(site, entered, builder_.getInt32(wire::code::kThrow));
  }

  std::uint32_t traits_of(const Site& site, std::uint64_t number) const {
    const api::Call& call = *site.entry.call;
    const bool is_global = is_on_global(call);
    const bool is_fed = feed_of(site) != nullptr;
    return (site.entry.protocol->clock ? HEDDLE_TIMED : 0) | (is_global ? 0 : HEDDLE_HAS_OBJECT) |
           (call.label && call.outcome ? HEDDLE_HAS_LABEL : 0) |
           (call.on_change && (is_global || is_fed) ? HEDDLE_ON_CHANGE : 0) |
           (call.nested ? HEDDLE_KEPT_WHEN_NESTED : 0) |
           (call.may_destroy() ? HEDDLE_DESTROYS : 0) |
           (site.entry.protocol->has_create() ? HEDDLE_NEEDS_CREATE : 0) |
           (is_fed ? 0
                   : heddle_salt(seed_, static_cast<std::uint32_t>(number)) << HEDDLE_SALT_SHIFT);
  }

  static std::uint32_t poll_number(const Site& site) {
    const std::vector<api::Call>& calls = site.entry.protocol->calls;
    const auto number = static_cast<std::uint32_t>(
        std::count_if(calls.data(), site.entry.call, std::mem_fn(&api::Call::on_change)));
    if (number >= kMostPolls)
      throw Error(site.entry.call->where,
                  "a monitor follows at most {} 'on_change' calls on a handle", kMostPolls);
    return number;
  }

  void close(const Site& site, Entered entered, Value* outcome) {
    const api::Call& call = *site.entry.call;
    const api::Protocol& protocol = *site.entry.protocol;
    const Feed* const feed = feed_of(site);
    const bool is_global = is_on_global(call);
    llvm::Type* const i32 = builder_.getInt32Ty();
    llvm::Type* const address = module_.getDataLayout().getIntPtrType(module_.getContext());

    Value* const id =
        feed != nullptr
            ? feed->emit_event(builder_, call, entered.label, outcome)
            : builder_.CreateAdd(builder_.CreatePtrToInt(first_site_, i32),
                                 builder_.getInt32(static_cast<std::uint32_t>(entered.number)));
    const bool shows_label =
        call.label && !call.outcome && outcome != builder_.getInt32(wire::code::kThrow);
    Value* word = builder_.CreateAdd(
        id, builder_.CreateShl(shows_label ? entered.label : outcome, HEDDLE_OUTCOME_SHIFT));
    const std::uint32_t fixed = traits_of(site, entered.number);
    Value* traits = builder_.getInt32(fixed);
    if (call.label && call.outcome)
      traits = builder_.CreateOr(builder_.CreateShl(entered.label, HEDDLE_LABEL_SHIFT), traits);
    Value* now = protocol.clock ? read_ticks(protocol) : builder_.getInt32(0);
    if (feed == nullptr &&
        (fixed & (HEDDLE_HAS_OBJECT | HEDDLE_HAS_LABEL | HEDDLE_ON_CHANGE | HEDDLE_DESTROYS)) ==
            0 &&
        std::ranges::all_of(protocol.calls, is_on_global)) {
      const std::uint32_t in_short = fixed >> HEDDLE_SALT_SHIFT << HEDDLE_SALT_SHIFT |
                                     (protocol.clock ? HEDDLE_SHORT_TIMED : 0) |
                                     (call.nested ? HEDDLE_SHORT_KEPT : 0);
      call_probe(
          symbol(site, "close_short"), builder_.getVoidTy(),
          {gate_of(protocol),
           builder_.CreateOr(builder_.CreateAnd(entered.token, HEDDLE_SHORT_TIMED - 1), in_short),
           word, now});
      return;
    }
    Value* object = is_global && call.on_change
                        ? builder_.CreatePtrToInt(
                              shared_word("last", protocol.name + ' ' + call.event), address)
                    : is_global ? builder_.CreateFreeze(llvm::PoisonValue::get(address))
                                : builder_.CreateTrunc(entered.object, address);
    Value* is_event = builder_.CreateICmpNE(entered.object, no_object());
    if (feed != nullptr) {
      now = builder_.CreateMul(
          now,
          builder_.getInt32(static_cast<std::uint32_t>(protocol.clock ? protocol.clock->tick : 0)));
      if (call.on_change && !is_global)
        word = builder_.CreateOr(word, poll_number(site) << HEDDLE_TICKS_SHIFT);
      if (call.creates()) {
        traits = builder_.CreateOr(traits, HEDDLE_CREATES);
        is_event = builder_.CreateAnd(is_event, emit_role_applies(builder_, call, outcome));
      }
    }

    // A call on no object only puts the gate back.
    llvm::Instruction* const rest = &*builder_.GetInsertPoint();
    continue_if(builder_.CreateNot(is_event));
    builder_.CreateStore(entered.token, gate_of(protocol), true);
    move_to(rest);
    continue_if(is_event);
    call_probe(symbol(site, feed != nullptr && !is_global ? "close_needs_OBJECTS" : "close"),
               builder_.getVoidTy(), {gate_of(protocol), entered.token, word, traits, now, object});
  }

  const api::Description& description_;
  std::span<const Feed> feeds_;
  llvm::GlobalVariable* first_site_ = nullptr;
  std::uint32_t seed_ = 0;
};

}  // namespace

void emit_board_probes(llvm::Module& module, const api::Description& description, const Plan& plan,
                       const std::string& catalog, std::span<const Feed> feeds) {
  const llvm::DataLayout& layout = module.getDataLayout();
  BoardProber prober(module, description, feeds);
  if (feeds.empty()) {
    if (layout.isBigEndian() || layout.getPointerSizeInBits() != 32)
      throw Error("a board that is traced must be 32-bit and little-endian");
    prober.add_catalog(plan.sites.size(), catalog);
  }
  prober.emit(plan);
}

}  // namespace heddle::pass
