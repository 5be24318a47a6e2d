# make test-pmu  runs tests/pmu/*.t, which boot an arm64 guest on QEMU's emulated PMU.
#                TESTS=tests/pmu/NAME.t runs one. tests/lib/Guest.pm says how to write one.

# A sysroot of any Debian architecture with the libraries that tally needs:
#     $(call fetch_sysroot,s390x[,MORE PACKAGES]), then make $(call cross_settings,s390x,TRIPLET) ...
SYSROOTS ?= $(BUILD)/sysroot
SYSROOT_PACKAGES := libc6-dev zlib1g-dev libcsv-dev libiberty-dev libdw-dev libzstd-dev
sysroot = $(abspath $(SYSROOTS)/$(1))
fetch_sysroot = tests/pmu/sysroot $(call sysroot,$(1)) $(1) $(2) $(SYSROOT_PACKAGES)
cross_libraries = $(call sysroot,$(1))/usr/lib/$(2)
cross_settings = BUILD=$(BUILD)/$(1) SANITIZE= AR=$(2)-ar CC='$(2)-gcc --sysroot=$(call sysroot,$(1)) \
	-B$(cross_libraries) -L$(cross_libraries) -Wl,-rpath-link,$(cross_libraries)'

GUEST := $(BUILD)/arm64
GUEST_TRIPLET := aarch64-linux-gnu
GUEST_PROGRAMS = $(patsubst $(BUILD)/%,$(GUEST)/%, \
	$(DISPATCHER) $(call programs,$(LIVE_COMMANDS) symbolize) $(WORKLOADS)) \
	$(GUEST)/tests/pmu/loop $(GUEST)/tests/unit/unwind_steps
GUEST_TESTS = $(if $(filter command line,$(origin TESTS)),$(TESTS),$(sort $(wildcard tests/pmu/*.t)))

$(BUILD)/tests/pmu/loop: tests/pmu/loop.S
	@mkdir -p $(@D)
	$(CC) -nostdlib -static -o $@ $<

.PHONY: test-pmu guest
guest:
	@for program in qemu-system-aarch64 $(GUEST_TRIPLET)-gcc cpio; do \
		command -v $$program >/dev/null || { echo "$$program is missing; run: sudo apt-get install" \
			"qemu-system-arm gcc-$(GUEST_TRIPLET) libc6-dev-arm64-cross cpio" >&2; exit 1; }; \
	done
	$(call fetch_sysroot,arm64,linux-image-cloud-arm64 busybox-static)
	$(MAKE) $(call cross_settings,arm64,$(GUEST_TRIPLET)) $(GUEST_PROGRAMS)
	@tests/pmu/pack $(GUEST)/guest $(call sysroot,arm64) $(GUEST_PROGRAMS)

test-pmu: all guest
	TALLY_BUILD=$(abspath $(BUILD)) prove -Itests/lib $(PROVE_FLAGS) $(GUEST_TESTS)
