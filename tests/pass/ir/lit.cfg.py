import lit.formats

config.name = "heddle-ir"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c"]
config.test_source_root = __file__.rpartition("/")[0]
config.test_exec_root = lit_config.params["output"]
config.substitutions.append(
    ("%trace", "clang-19 $(heddle flags --compile --api %S/api.toml) -S -emit-llvm -o -")
)
