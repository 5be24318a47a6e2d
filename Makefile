# make             build everything into build/; names missing packages, but installs nothing
# make converters  build only the library and the readers: no elfutils, no Linux header
# make demo        install missing packages, record a bundled workload and show the result
# make test        install missing packages and run the suite
# make check       only run the suite (TESTS="tests/cli/stat.t build/tests/unit/damage" runs some)
# make lint        run the linters (FILES="tools/cmd/stat.c" checks some)
# make install     and uninstall, dist, deb: see tools/packaging/rules.mk
#
# Each folder's rules are in its own rules.mk. BUILD=DIR builds elsewhere, so that builds with
# other flags or compilers can stand side by side.

BUILD ?= build
CFLAGS ?= -O2 -g
VERSION := $(shell sed -n 's/^\#define TALLY_VERSION "\(.*\)"/\1/p' libfmt/tally.h)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
	-Wundef -Wwrite-strings -Wno-missing-field-initializers $(if $(WERROR),-Werror)
ifdef SANITIZE
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

# libfmt is compiled without TOOL_FLAGS, so that it can see nothing but ISO C, zlib and itself.
LIBRARY_FLAGS := -std=c11 -Ilibfmt
TOOL_FLAGS := $(LIBRARY_FLAGS) -Itools -I$(BUILD)/generated -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
COMPILE = $(CC) $(WARNINGS) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(SANITIZERS) $(CFLAGS) $(LDFLAGS)

# The object files for all the sources in some folders.
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(addsuffix /*.c,$(1))))

PACKAGES = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' CFLAGS='$(CFLAGS)' tools/packaging/packages
GOALS := $(or $(MAKECMDGOALS),all)
NEEDED := $(if $(filter all install check static,$(GOALS)),converters recorder,$(filter converters,$(GOALS)))
ifneq ($(and $(NEEDED),$(shell $(PACKAGES) check $(NEEDED) || echo missing)),)
$(error install those first, or run `make demo`, which does)
endif

# For the goals that build in a second make, once the packages are there.
ALL_CORES = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))
QUIET_MAKE = $(MAKE) --no-print-directory --silent $(ALL_CORES)

.PHONY: all demo clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
.SUFFIXES:

all:

include libfmt/rules.mk tools/rules.mk tests/rules.mk
include $(wildcard tools/*/rules.mk tools/cmd/*/rules.mk tests/*/rules.mk .ci/rules.mk)

$(BUILD)/obj/libfmt/%.o: libfmt/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(LIBRARY_FLAGS) -fPIC -fno-semantic-interposition -fno-lto -c $< -o $@

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(TOOL_FLAGS) -c $< -o $@

$(BUILD)/obj/%.a:
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $^

demo:
	@$(PACKAGES) install converters recorder
	@echo 'Building...'
	+@$(QUIET_MAKE) all $(BUILD)/tests/workloads/demo
	@tools/packaging/demo $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
