package Guest;

# Runs commands in an arm64 guest that has hardware counters. A test in tests/pmu/ reads:
#
#     my $ran = in_guest( count => 'tally record -n -e instructions:u -o a.tally -- loop 1000000' );
#     is $ran->{count}{exit}, 0, '...';
#     my ($row) = csv_rows( '--table', 'totals', 'a.tally' );
#
# Each call is one boot. The steps are scripts for `sh -e`, run in order, as root, in one folder;
# each gives { exit, out, err }. What they leave in that folder is then in the test's own, for this
# machine's converters. On the guest's PATH are busybox, tally with record, events, selftest and
# symbolize, every program in tests/workloads/, `loop` (tests/pmu/loop.S) and `unwind_steps`.
# `su nobody -c '...'` drops privilege; kernel.perf_event_paranoid starts at Debian's 3.
#
# A hash before the steps holds options: cpus => N (counts are exact only on one CPU), and
# files => [PATH...] to copy into the guest's folder.
#
# The PMU has six general counters and one for cycles, and counts only cycles and instructions,
# which are always equal. A second of the guest's time is 10^9 instructions, and takes many seconds.
# Only the cycle counter interrupts on time; the others wait for the next interrupt of any kind.
# A sampler of cycles has that counter in the command's first task; in later ones its twin has it.

use strict;
use warnings;
use Carp         qw(croak);
use Exporter     qw(import);
use File::Copy   qw(cp);
use File::Path   qw(make_path);
use File::Temp   qw(tempdir);
use List::Util   qw(pairs);
use MIME::Base64 qw(decode_base64);
use Tally        qw(build_path output_of run slurp spew);

our @EXPORT_OK = qw(in_guest guest_path);

my $guest = build_path('arm64/guest');

# Where this machine has a file of the guest's, such as /bin/loop.
sub guest_path { my ($path) = @_; return "$guest/root$path" }

# The kernel unpacks archives that follow one another, so the steps go after the common files.
sub make_initrd {
    my ( $folder, $steps, $files ) = @_;
    make_path( "$folder/extra/steps", "$folder/extra/work" );
    spew( "$folder/extra/steps/$_->{file}", "$_->{script}\n" ) for @{$steps};
    cp( $_, "$folder/extra/work/" ) or croak "cannot copy $_: $!" for @{$files};
    my $extra =
      output_of( 'sh', '-c', 'cd "$0" && find steps work | cpio --quiet -o -H newc -R 0:0',
        "$folder/extra" );
    return spew( "$folder/initrd", slurp("$guest/initrd"), $extra );
}

# With -icount the guest's clocks follow its instructions, so a busy host changes no result.
sub boot {
    my ( $initrd, $cpus ) = @_;
    my $result = run(
        qw(timeout -s KILL 290 qemu-system-aarch64 -M virt -accel tcg -m 512),
        qw(-nic none -display none -monitor none -serial stdio -no-reboot),
        -cpu    => 'cortex-a57,pmu=on',
        -icount => 'shift=0,sleep=off',
        -smp    => $cpus,
        -kernel => "$guest/vmlinuz",
        -initrd => $initrd,
        -append => 'console=ttyAMA0 quiet panic=-1 nokaslr cryptomgr.notests'
    );
    my ($archive) = $result->{out} =~ /^archive begins\r?\n(.*)^archive ends/ms
      or croak "the guest stopped early or ran out of time:\n$result->{out}$result->{err}";
    return decode_base64($archive);
}

sub in_guest {
    my @arguments = @_;
    my %options   = ( cpus => 1, files => [], ref $arguments[0] ? %{ shift @arguments } : () );
    -f "$guest/initrd" or croak 'the guest is not built; run: make guest';
    my @steps;
    for my $pair ( pairs @arguments ) {
        my ( $name, $script ) = @{$pair};
        my $file = sprintf '%03d-%s', scalar @steps, $name =~ s/\W/_/gr;
        push @steps, { name => $name, script => $script, file => $file };
    }

    my $folder  = tempdir( 'tally-guest-XXXXXX', TMPDIR => 1, CLEANUP => 1 );
    my $archive = boot( make_initrd( $folder, \@steps, $options{files} ), $options{cpus} );
    output_of( 'tar', '-xzmf', spew( "$folder/archive", $archive ),
        '--no-same-owner', '-C', $folder );
    output_of( 'cp', '-R', "$folder/work/.", q{.} );

    my %ran;
    for my $step (@steps) {
        my %result = map { $_ => slurp("$folder/results/$step->{file}.$_") } qw(exit out err);
        $ran{ $step->{name} } = { %result, exit => 0 + $result{exit} };
    }
    return \%ran;
}

1;
