#!/usr/bin/env perl
# Every command on files that ask much for their size, under caps on memory and CPU time. What is
# guarded against takes gigabytes or minutes, so the caps are far from what a right command needs.
use strict;
use warnings;
use Conformance qw(conformance_cases reading_commands);
use POSIX qw(SIGPIPE);
use Tally qw(have_program is_sanitized output_of run source_path);
use Test::More;

plan skip_all => 'needs python3' if !have_program('python3');
output_of( qw(python3 -B), source_path('tests/conformance/stress.py'), q{.} );

# The sanitizers reserve terabytes of addresses, and are several times slower.
my $MEMORY_KB = is_sanitized() ? 'unlimited' : 256 * 1024;
my $SLOWDOWN  = is_sanitized() ? 10          : 1;
my $CUT_SHORT = 128 + SIGPIPE;

# Only the start of the output is taken, since a file may rightly convert to gigabytes.
sub capped {
    my ( $seconds, @command ) = @_;
    $seconds *= $SLOWDOWN;
    local $SIG{PIPE} = 'DEFAULT';
    my $script = qq{ulimit -v $MEMORY_KB; ulimit -t $seconds; { "\$@"; echo \$? >status; } }
      . q{| head -c 200000; exit "$(cat status)"};
    return run( qw(sh -c), $script, 'sh', 'tally', @command );
}

# A summary reads no names, so what is wrong with those costs it nothing.
sub is_summary {
    my ($command) = @_;
    return "@{$command}" =~ /\A(?:stat|info (?!--json)|compare (?!--by)|csv --table (?!functions))/;
}

subtest 'what is past a limit is refused within 256 MB and 5 s' => sub {
    my @small = map { $_->{path} } grep { $_->{name} =~ /limit/ } conformance_cases();
    for my $file ( glob('over-*'), @small ) {
        my @wrong = grep {
            my $result  = capped( 5, @{$_} );
            my $refused = $result->{exit} == 1 && $result->{err} =~ /past the format's limit/;
            !$refused
              && !( is_summary($_)
                && $file =~ /names|text|stack|string|entries/
                && $result->{exit} =~ /\A[013]\z/
                && $result->{err}  !~ /memory/ )
        } reading_commands($file);
        is_deeply [ map { "@{$_}" } @wrong ], [], $file =~ s{.*/}{}r;
    }
};

subtest 'lying sizes and megabytes of garbage are passed over within the same caps' => sub {
    for my $file ( glob 'damaged-*' ) {
        my @wrong = grep {
            my $result = capped( 5, @{$_} );
            $result->{exit} !~ /\A(?:1|3|$CUT_SHORT)\z/ || $result->{err} =~ /memory/
        } reading_commands($file);
        is_deeply [ map { "@{$_}" } @wrong ], [], $file;
        next if $file =~ /bomb|count/;
        like capped( 5, qw(folded), $file )->{out}, qr/^demo;main;parse 400$/m,
          'and the runs on both sides are read';
    }
};

subtest 'what is within the limits is converted within 256 MB' => sub {
    for my $file ( glob 'legal-*' ) {
        my @wrong;
        for my $command (qw(verify stat report folded html svg pprof info dump csv compare repack)) {

            # Its one line of stacks has 4 GB, and libtally writes no such stack.
            next if $file =~ /every-frame/ && $command =~ /folded|repack/;
            my @more   = $command eq 'compare' ? $file : $command eq 'repack' ? qw(-o -) : ();
            my $result = capped( 20, $command, $file, @more );
            push @wrong, "$command: $result->{exit}: $result->{err}"
              if $result->{exit} != 0
              && $result->{exit} != $CUT_SHORT
              && $result->{err} !~ /no selected event was sampled|no true totals or times|Broken pipe/;
        }
        is_deeply \@wrong, [], $file;
    }
};

done_testing;
