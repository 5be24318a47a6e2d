#!/usr/bin/env perl
# What make does about missing packages, on made-up machines whose programs only say how they were run.
use strict;
use warnings;
use File::Temp qw(tempdir);
use Tally      qw(output_of run source_path spew);
use Test::More;

my $packages = source_path('tools/packaging/packages');
my $grep     = output_of( qw(sh -c), 'command -v grep' ) =~ s/\n//r;

# A machine with these programs, whose compiler finds every header but csv.h.
sub on_machine {
    my ( $uid, $programs, @arguments ) = @_;
    my $bin     = tempdir( DIR => q{.} );
    my %scripts = (
        id   => "echo $uid",
        sh   => 'exit 1',
        grep => qq{exec $grep "\$@"},
        env  => 'shift; exec "$@"',
        cc   => '! grep -q csv.h',
        map { $_ => qq{echo $_ "\$@"} } @{$programs}
    );
    chmod oct 755, spew( "$bin/$_", "#!/bin/sh\n$scripts{$_}\n" ) for keys %scripts;
    local %ENV = ( PATH => $bin );
    return run( $packages, @arguments );
}

my $result = on_machine( 0, ['apt-get'], qw(check converters) );
is_deeply [ @{$result}{qw(exit out)} ], [ 1, q{} ], 'a check fails, and installs nothing';
like $result->{err}, qr/apt-get install libcsv-dev$/, 'it names the one missing package';

$result = on_machine( 0, [qw(apt-get sudo)], qw(install converters) );
like $result->{out}, qr/^apt-get install -y .* libcsv-dev$/m, 'root installs it without sudo';
like $result->{err}, qr/apt-get install -y .* libcsv-dev$/m,  'and the command is printed';

like on_machine( 1000, [qw(apt-get sudo)], qw(install converters) )->{out},
  qr/^sudo .*apt-get install .* libcsv-dev$/m, 'an ordinary user goes through sudo';
is on_machine( 1000, [qw(dnf sudo)], qw(install converters) )->{out},
  "sudo dnf install -y libcsv-devel\n", q{dnf gets Fedora's name};

$result = on_machine( 1000, ['apt-get'], qw(install converters) );
is_deeply [ @{$result}{qw(exit out)} ], [ 1, q{} ], 'without sudo nothing is tried';
like $result->{err}, qr/run as root: apt-get install libcsv-dev/,
  'and the user is told what to run';

is_deeply on_machine( 0, ['apt-get'], qw(install recorder) ), { exit => 0, out => q{}, err => q{} },
  'where nothing is missing, nothing is run';

done_testing;
