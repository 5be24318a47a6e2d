#include "symbols/plt.h"

#include "base/hash.h"
#include "support/memory.h"

#include <limits.h>

#define ARM64_BTI_C 0xd503245fu
#define ARM64_BR_X17 0xd61f0220u

struct slot {
    uint64_t address;
    const char *target;
    uint64_t resolver;
};

struct decoder {
    struct plt *plt;
    const struct elf_file *file;
    ARRAY(struct slot) slots;
    struct hash_index by_address;
};

static void add_slots(struct decoder *decoder, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf *elf = decoder->file->elf;
    bool is_arm = decoder->file->header.e_machine == EM_AARCH64;
    Elf_Scn *table = elf_getscn(elf, header->sh_link);
    GElf_Shdr table_header;
    Elf_Data *symbols = gelf_getshdr(table, &table_header) ? elf_getdata(table, NULL) : NULL;
    Elf_Data *relocations = elf_getdata(section, NULL);
    GElf_Rela entry;
    for (int i = 0; i < INT_MAX && gelf_getrela(relocations, i, &entry); i++) {
        uint64_t type = GELF_R_TYPE(entry.r_info);
        struct slot slot = {.address = entry.r_offset};
        GElf_Sym symbol;
        if (type == (is_arm ? R_AARCH64_IRELATIVE : R_X86_64_IRELATIVE))
            slot.resolver = (uint64_t)entry.r_addend;
        else if ((type == (is_arm ? R_AARCH64_JUMP_SLOT : R_X86_64_JUMP_SLOT) ||
                  type == (is_arm ? R_AARCH64_GLOB_DAT : R_X86_64_GLOB_DAT)) &&
                 symbols && gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol))
            slot.target = elf_strptr(elf, table_header.sh_link, symbol.st_name);
        if (!slot.resolver && !(slot.target && *slot.target))
            continue;
        must(hash_index_add(&decoder->by_address, hash_pair(slot.address, 0),
                            (uint32_t)decoder->slots.count));
        must(array_push(&decoder->slots, slot));
    }
}

static bool add_stub(struct decoder *decoder, uint64_t start, uint64_t end, uint64_t through)
{
    struct hash_probe probe = hash_index_probe(&decoder->by_address, hash_pair(through, 0));
    for (uint32_t at; hash_probe_next(&probe, &at);) {
        const struct slot *slot = &decoder->slots.items[at];
        if (slot->address == through) {
            struct plt_stub stub = {start, end, slot->target, slot->resolver};
            must(array_push(&decoder->plt->stubs, stub));
            return true;
        }
    }
    return false;
}

/* Each stub holds a `jmp *slot(%rip)`. One that is just that and a two-byte nop is 8 bytes long. */
static void decode_x86_64(struct decoder *decoder, struct cursor code, uint64_t address)
{
    while (code.left >= 8) {
        bool is_short =
            memcmp(code.at + 6, "\x66\x90", 2) == 0 && memcmp(code.at, "\xff\x25", 2) == 0;
        uint64_t start = address;
        struct cursor stub = cursor_slice(&code, is_short ? 8 : 16);
        address += stub.left;
        while (stub.left >= 6) {
            struct cursor jump = stub;
            if (cursor_u16(&jump) == 0x25ff) {
                uint64_t distance = (uint64_t)(int32_t)cursor_u32(&jump);
                if (add_stub(decoder, start, address, address - jump.left + distance))
                    break;
            }
            cursor_u8(&stub);
        }
    }
}

/* Each stub is: perhaps `bti c`; `adrp x16, page`; `ldr x17, [x16, offset]`; up to `br x17`. */
static void decode_arm64(struct decoder *decoder, struct cursor code, uint64_t address)
{
    uint64_t start = 0, slot = 0;
    code.big_endian = false;
    for (uint32_t previous = 0; code.left >= 4; address += 4) {
        uint32_t word = cursor_u32(&code);
        if ((word & 0x9f00001f) == 0x90000010) {
            uint64_t pages = (word >> 3 & 0x1ffffc) | (word >> 29 & 3);
            slot = (address & ~UINT64_C(0xfff)) + (((pages ^ 0x100000) - 0x100000) << 12);
            start = previous == ARM64_BTI_C ? address - 4 : address;
        } else if ((word & 0xffc003ff) == 0xf9400211) {
            slot += (uint64_t)(word >> 10 & 0xfff) * 8;
        } else if (word == ARM64_BR_X17 && start) {
            add_stub(decoder, start, address + 4, slot);
            start = 0;
        }
        previous = word;
    }
}

void plt_read(struct plt *plt, const struct elf_file *file)
{
    static const char *const names[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    unsigned machine = file->header.e_machine;
    if (machine != EM_X86_64 && machine != EM_AARCH64)
        return;
    struct decoder decoder = {.plt = plt, .file = file};
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elf, at)) && gelf_getshdr(at, &header);)
        if (header.sh_type == SHT_RELA && (header.sh_flags & SHF_ALLOC))
            add_slots(&decoder, at, &header);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Elf_Scn *section = elf_file_section(file, names[i]);
        if (!section || !gelf_getshdr(section, &header))
            continue;
        if (machine == EM_X86_64)
            decode_x86_64(&decoder, elf_file_contents(file, section), header.sh_addr);
        else
            decode_arm64(&decoder, elf_file_contents(file, section), header.sh_addr);
    }
    array_free(&decoder.slots);
    hash_index_free(&decoder.by_address);
}
