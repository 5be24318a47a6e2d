# --call-graph dwarf, on tests/workloads/frameless.c and on a real compiler.
use strict;
use warnings;
use Binaries qw(build_frameless can_build);
use Recorder qw(recorded totals_of why_not_recording);
use Stacks   qw(callers_are samples_like stacks_of);
use Tally    qw(have_program output_of run spew workload);
use Test::More;

my $refusal = why_not_recording('task-clock');
plan skip_all => $refusal if $refusal;
my $machine = output_of(qw(uname -m));
plan skip_all => 'only x86-64 and arm64 are unwound' if $machine !~ /^(x86_64|aarch64)$/;

sub unwound {
    my ( $method, @command ) = @_;
    recorded( 'a.tally', qw(-e task-clock:u -F 999 --call-graph), $method, q{--}, @command );
    return stacks_of('a.tally');
}

my $from_start = qr/^[\w-]+;_start;(?:[^;]+;){1,2}main/;
my $frameless  = workload('frameless');

my $stacks = unwound( 'dwarf', $frameless, 'calls', 800 );
cmp_ok samples_like( $stacks, qr/;main\b/ ) / samples_like($stacks), '>=', 0.99,
  'without frame pointers, 99% of stacks reach main';
callers_are $stacks, $from_start, 'through the C library, the PLT, the vDSO and a realigned frame';
ok samples_like( $stacks, qr/;leaf_work;.*;compare$/ ), 'a callback is found below its library';

# The vector registers that a signal saves, and lazy binding saves again, can fill the usual copy.
callers_are unwound( 'dwarf,32768', $frameless, 'signal', 150 ),
  qr/$from_start;interrupt;(?:[^;]+;)+handler/,
  'a signal handler leads back to what it interrupted';
callers_are unwound( 'dwarf', $frameless, 'thread', 150 ),
  qr/^\w+;(?!\[truncated)(?:[^;]+;){1,2}run_thread/, "a thread's stack is finished without main";
callers_are unwound( 'dwarf', $frameless, 'deep', 150 ), qr/^\w+;\[truncated\];deep/,
  'a stack deeper than its copy is marked, and keeps the frames that fit';

SKIP: {
    skip 'without privilege the rings may be too small to outlast a stall', 1 if $>;
    unwound( 'dwarf', workload('spin'), 400, 2 );
    is totals_of( 'a.tally', 'task-clock:u' )->{lost}, 0, '999 Hz on two threads loses no sample';
}

my @builds = (
    [ 'a static program', $from_start, 'cc', '-static' ],
    [ "clang's tables",   $from_start, 'clang' ],
    [
        '.debug_frame alone', $from_start,
        'cc',                 qw(-fno-asynchronous-unwind-tables -fno-unwind-tables)
    ],
);

for my $build (@builds) {
    my ( $name, $callers, @compiler ) = @{$build};
  SKIP: {
        skip "cannot build with @compiler", 1 if !can_build(@compiler);
        callers_are unwound( 'dwarf', build_frameless( 'built', @compiler ), 'calls', 150 ),
          $callers,
          "$name can be unwound";
    }
}

SKIP: {
    skip 'needs cc on x86-64', 2 if !can_build('cc') || $machine !~ /x86_64/;
    my @no_tables = qw(cc -g0 -fno-asynchronous-unwind-tables);
    $stacks = unwound( 'dwarf', build_frameless( 'built', @no_tables ), 'calls', 150 );
    is samples_like( $stacks, qr/^built;\[truncated\];leaf_work\b/ ),
      samples_like( $stacks, qr/;leaf_work\b/ ) || -1,
      'with neither tables nor frame pointers, no caller is guessed';
    $stacks = unwound( 'dwarf', build_frameless( 'built', @no_tables, '-O0' ), 'calls', 150 );
    ok samples_like( $stacks, qr/$from_start;outer;aligned;middle;leaf_work\b/ ),
      'code that is seen to keep a frame pointer needs no table';
}

subtest 'assembly code whose table leaves out a push' => sub {
    plan skip_all => 'needs cc on x86-64' if !can_build('cc') || $machine !~ /x86_64/;
    spew( 'pusher.c', <<'END' );
__asm__(".text; .type pusher, @function; pusher: .cfi_startproc; push %rdi; mov $200000000, %ecx;"
        "1: dec %ecx; jnz 1b; pop %rdi; ret; .cfi_endproc; .size pusher, . - pusher");
void pusher(const char *word);
void bystander(void) {}
int main(void) { pusher((const char *)bystander + 1); pusher(0); return 0; }
END
    output_of(qw(cc -o pusher pusher.c));
    my $found = unwound( 'dwarf', './pusher' );
    is_deeply [ grep { /;pusher$/ && !/;main;/ } keys %{$found} ], ['pusher;[truncated];pusher'],
      'neither a pointer into code nor a 0 is taken for a return address';
};

subtest 'a g++ compile, beside perf' => sub {
    plan skip_all => 'needs g++ and perf' if !have_program('g++') || !have_program('perf');
    spew( 'job.cc',
        "#include <map>\n#include <string>\ntemplate class std::map<std::string, int>;\n" );
    my @compile = qw(g++ -O2 -c job.cc);
    my @perf    = qw(perf record -N -z -e task-clock:u -F 999 --call-graph dwarf -o perf.data --);
    plan skip_all => 'perf cannot record this' if run( @perf, @compile )->{exit};

    unwound( 'dwarf', @compile );
    cmp_ok -s 'perf.data', '>=', 5 * -s 'a.tally',
      "the file is 5 times smaller than perf's with -z";

    local $ENV{DEBUGINFOD_URLS} = q{};
    my $script  = output_of( qw(perf script -i perf.data --no-inline -F), 'ip,sym' );
    my $by_perf = () = $script =~ /^\s+\w+ main$/mg;

    # With -z, perf records no build IDs.
    output_of(qw(tally import perf.data --trust-paths -o imported.tally));
    cmp_ok samples_like( stacks_of('imported.tally'), qr/;main(;|$)/ ), '>=', $by_perf || 1,
      'of the same samples, at least as many reach main as with perf script';
};

done_testing;
