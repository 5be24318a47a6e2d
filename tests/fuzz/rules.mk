# make fuzz       runs the libFuzzer targets in turn, under ASan and UBSan. It needs clang.
#                 FUZZ=reader chooses targets, FUZZ_SECONDS=600 the time for each, and
#                 FUZZ_FLAGS more flags or folders of inputs. What they learn and what they find
#                 stays in build/fuzz/. To repeat a finding, give its file in FUZZ_INPUT.
# make test-fuzz  runs each for a fixed number of inputs from a fixed seed.

FUZZ_TARGETS := reader perf_data perf_stat events
FUZZ ?= $(FUZZ_TARGETS)
FUZZ_SECONDS ?= 600
FUZZ_BUILD = $(BUILD)/fuzz

fuzzers = $(addprefix $(BUILD)/tests/fuzz/,$(1))
fuzz_objects = $(patsubst %,$(BUILD)/obj/tests/fuzz/%.o,$(1))

$(call fuzzers,$(FUZZ_TARGETS)): $(BUILD)/%: $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $(TEST_LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(ALL_LIBS)

$(call fuzzers,reader): $(call fuzz_objects,walk chunks) $(call layers,tests analysis cli)
$(call fuzzers,events): $(call layers,tests live)
$(call fuzzers,perf_data perf_stat): TEST_LDFLAGS := -Wl,--wrap=elf_file_open
$(call fuzzers,perf_data perf_stat): $(call fuzz_objects,walk imported) \
	$(call layers,tests import ingest abi symbols analysis cli)

$(BUILD)/tests/fuzz/random_seeds: $(call fuzz_objects,random_seeds) $(call layers,tests)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -lz

.PHONY: fuzzers fuzz test-fuzz
fuzzers:
	+@$(QUIET_MAKE) BUILD=$(FUZZ_BUILD) CC=clang SANITIZE=1 CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' \
		$(addprefix $(FUZZ_BUILD)/tests/,workloads/frameless $(addprefix fuzz/,random_seeds $(FUZZ)))
	@perl -Itests/lib tests/fuzz/seeds.pl $(FUZZ_BUILD)

fuzz: fuzzers
	@for target in $(FUZZ); do \
		tests/fuzz/run $(FUZZ_BUILD) $$target $(if $(FUZZ_INPUT),repeat $(FUZZ_INPUT),explore \
			-max_total_time=$(FUZZ_SECONDS)) $(FUZZ_FLAGS) || exit; \
	done

test-fuzz: fuzzers
	@for target in $(FUZZ); do tests/fuzz/run $(FUZZ_BUILD) $$target replay || exit; done
