/* Copies of this very program, changed or damaged after or before they are opened. */
#include "symbols/binary.h"
#include "lib/scratch_file.h"
#include "lib/seeded.h"
#include "lib/tap.h"
#include "symbols/elf_file.h"

#include <fcntl.h>
#include <link.h>

static struct buffer image;
static uint64_t main_address;

static void read_own_image(void)
{
    FILE *file = must_have(fopen("/proc/self/exe", "rb"));
    for (size_t got = 1; got; image.size += got)
        got = fread(must_have(buffer_room(&image, 65536)), 1, 65536, file);
    fclose(file);
}

static struct binary *open_copy(const char *path)
{
    scratch_write(path, "w", image.bytes, image.size);
    return must_have(binary_open(path, NULL));
}

static void expect_name(struct binary *binary, const char *expected, const char *name)
{
    const struct source_frame *frames;
    binary_frames(binary, main_address, &frames);
    binary_unwind_rule(binary, main_address);
    is_text(frames[0].function, expected, "%s", name);
    binary_close(binary);
}

/* As `cp -p` of another build would: the same inode, size and mtime, and other names. */
static void overwrite_unnoticeably(const char *path, const struct binary *binary)
{
    struct elf_file *file = must_have(elf_file_open(path));
    GElf_Shdr note;
    must_have(gelf_getshdr(elf_file_section(file, ".note.gnu.build-id"), &note));
    elf_file_close(file);
    image.bytes[note.sh_offset + note.sh_size - 1] ^= 1;
    scratch_write(path, "r+", image.bytes, image.size);
    image.bytes[note.sh_offset + note.sh_size - 1] ^= 1;
    const struct stat *status = binary_stat(binary);
    utimensat(AT_FDCWD, path, (struct timespec[]){status->st_atim, status->st_mtim}, 0);
}

static void test_changes(const char *path)
{
    struct binary *binary = open_copy(path);
    unlink(path);
    scratch_write(path, "w", "other", 5);
    expect_name(binary, "main", "a file that was deleted and replaced keeps its names");

    binary = open_copy(path);
    scratch_write(path, "w", "", 0);
    expect_name(binary, "", "one that was emptied in place gives none");

    binary = open_copy(path);
    binary_function(binary, main_address);
    scratch_write(path, "w", "", 0);
    expect_name(binary, "main", "unless they had been read by then");

    binary = open_copy(path);
    if (*binary_build_id(binary)) {
        overwrite_unnoticeably(path, binary);
        expect_name(binary, "", "another build of the same size and date is noticed");
    } else {
        binary_close(binary);
        skip("the linker gave this program no build ID");
    }
    ok(!binary_open("/dev/zero", NULL) && !binary_open("/", NULL), "only regular files are opened");
}

/* Damage in the headers and each section in turn. A crash or a hang is what fails. */
static void test_damage(const char *path, unsigned rounds)
{
    scratch_write(path, "w", image.bytes, image.size);
    struct elf_file *file = must_have(elf_file_open(path));
    ARRAY(GElf_Shdr) parts = {0};
    must(array_push(&parts, (GElf_Shdr){.sh_size = 1024}));
    must(array_push(&parts, (GElf_Shdr){.sh_offset = file->header.e_shoff,
                                        .sh_size = image.size - file->header.e_shoff}));
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elf, at)) && gelf_getshdr(at, &header);)
        if (header.sh_type != SHT_NOBITS && header.sh_size)
            must(array_push(&parts, header));
    elf_file_close(file);

    uint8_t *copy = must_alloc(image.size, 1);
    unsigned named = 0;
    for (uint64_t round = 0, seed = 1; round < rounds; round++) {
        const GElf_Shdr *part = &parts.items[round % parts.count];
        memcpy(copy, image.bytes, image.size);
        for (uint64_t left = 1 + seeded_below(&seed, 1 + part->sh_size / 64); left; left--)
            copy[part->sh_offset + seeded_below(&seed, part->sh_size)] =
                (uint8_t)seeded_next(&seed);
        scratch_write(path, "w", copy,
                      round % 16 == 15 ? seeded_below(&seed, image.size) : image.size);
        struct binary *binary = binary_open(path, NULL);
        const struct source_frame *frames;
        for (uint64_t at = main_address; binary && at < main_address + 40000; at += 211) {
            binary_frames(binary, at, &frames);
            binary_unwind_rule(binary, at);
            named += at == main_address && strcmp(frames[0].function, "main") == 0;
        }
        binary_close(binary);
    }
    ok(named > rounds / 2, "damage to one part of a file leaves the names in the others");
    free(copy);
    array_free(&parts);
}

/* The loader lists the program first. */
static int take_first_bias(struct dl_phdr_info *object, size_t size, void *bias)
{
    (void)size;
    *(uintptr_t *)bias = object->dlpi_addr;
    return 1;
}

/* An argument sets the rounds of damage, for a longer search. */
int main(int argc, char **argv)
{
    char *path = scratch_path();
    read_own_image();
    struct binary *binary = open_copy(path);
    uintptr_t bias = 0;
    dl_iterate_phdr(take_first_bias, &bias);
    main_address = (uintptr_t)main - bias;
    if (binary_function(binary, main_address)) {
        test_changes(path);
        test_damage(path, argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 160);
    } else {
        skip("this program was stripped");
    }
    binary_close(binary);
    buffer_free(&image);
    scratch_remove(path);
    return done_testing();
}
