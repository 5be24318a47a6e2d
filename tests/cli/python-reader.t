#!/usr/bin/env perl
# The second reader, in spec/reader. conformance.t holds it to the expected dumps in testdata.
use strict;
use warnings;
use JSON::PP qw(decode_json);
use Recorder qw(why_not_recording);
use Tally qw(source_path workload run tally output_of slurp spew have_program);
use Test::More;

my $reader = source_path('spec/reader');
local $ENV{PYTHONPATH}              = $reader;
local $ENV{PYTHONDONTWRITEBYTECODE} = 1;

sub fixture { my ($name) = @_; return source_path("testdata/$name.tally") }

sub needs_python {
    plan skip_all => 'needs python3' if !have_program('python3');
    return;
}

# The value of a Python expression, in which `path` names a fixture.
sub evaluate {
    my ( $expression, $name ) = @_;
    my $program = "import json, sys; from tally_reader import load; path = sys.argv[1]\n"
      . "print(json.dumps($expression))";
    return decode_json( output_of( 'python3', '-c', $program, fixture($name) ) );
}

subtest 'the example in the spec is the file in testdata' => sub {
    my ($listing) = slurp( source_path('spec/format.md') ) =~ /^## An example\n.*?^```\n(.*?)^```/ms;
    my $digits    = join q{}, $listing =~ /^((?:[0-9a-f]{2}(?: |$))+)/mg;
    is $digits =~ tr/ //dr, unpack( 'H*', slurp( fixture('good-example') ) ), 'byte for byte';
};

subtest 'both readers dump fresh recordings alike' => sub {
    needs_python();
    my $obstacle = why_not_recording();
    plan skip_all => $obstacle if $obstacle;
    my %options = (
        'two runs with lines' => [qw(-r 2 -e page-faults -c 100 --lines)],
        'a group with data'   => [ '-e', '{page-faults,task-clock}:S', qw(-c 100 -d) ],
    );
    for my $name ( sort keys %options ) {
        output_of( qw(tally record -q --force -o a.tally),
            @{ $options{$name} }, '--', workload('demo') );
        my $dump = output_of(qw(tally dump a.tally));
        like $dump, qr/"type":"sample"/, "$name: there are samples";
        ok output_of( 'python3', $reader, 'a.tally' ) eq $dump, "$name: the dumps are equal";
    }
};

subtest 'both readers treat damaged and malformed files alike' => sub {
    needs_python();
    my @originals = map { fixture($_) }
      qw(good-example good-several-segments good-groups good-columns-tokens bad-missing-chunk v1/small);
    my $count = 300;
    my @lines = split /\n/,
      output_of( 'python3', source_path('tests/helpers/compare_readers.py'), 1, $count, @originals );
    is_deeply [ grep { /different/ } @lines ], [], 'they differ only where the spec lets them';
    cmp_ok scalar( grep { / same$/ } @lines ), '>=', 0.99 * $count, 'which is rare';
    for my $exit ( 0, 1, 3 ) {
        cmp_ok scalar( grep { / $exit same$/ } @lines ), '>=', 10, "many mutants exit with $exit";
    }
};

subtest 'the command takes a pipe, and fails in one line' => sub {
    needs_python();
    is run( { stdin => fixture('good-example') }, 'python3', $reader, q{-} )->{out},
      tally( 'dump', fixture('good-example') )->{out}, '- is standard input';
    my %message = (
        'absent.tally'                  => qr/No such file/,
        fixture('bad-text')             => qr/: not a recording: /,
        fixture('unsupported-encoding') => qr/: unsupported: /,
        fixture('bad-limit-rows')       => qr/: over a limit: /,
    );
    for my $path ( sort keys %message ) {
        my $result = run( 'python3', $reader, $path );
        is $result->{exit}, 1, 'the exit code is 1';
        like $result->{err}, qr/\A.*$message{$path}.*\n\z/, 'the cause is named';
    }
};

subtest 'the example in its README runs' => sub {
    needs_python();
    my ($example) = slurp("$reader/README.md") =~ /^```python\n(.*?)^```$/ms;
    spew( 'run.tally', slurp( fixture('good-example') ) );
    is output_of( 'python3', '-c', $example ), "page-faults work 200\n", 'and adds up the periods';
};

subtest 'load gives plain values' => sub {
    needs_python();
    my ( $runs, $samples, $problems ) =
      @{ evaluate( 'list(vars(load(path)).values())', 'good-example' ) };
    is_deeply $samples->[1],
      {
        run      => 1,
        event    => 'page-faults',
        time_ns  => 1500,
        pid      => 42,
        tid      => 42,
        comm     => 'demo',
        cpu      => 1,
        period   => 100,
        module   => '/bin/demo',
        function => 'work',
        stack    => [qw(main work)],
      },
      'a sample';
    is_deeply [ @{ $runs->[0] }{qw(command facts status wall_ns user_ns)} ],
      [ ['demo'], { host => 'example' }, 'complete', 2000, undef ], 'a run, with null for unknown';
    is_deeply $problems, [], 'no problems';
};

subtest 'load never hides damage' => sub {
    needs_python();
    for my $name (qw(bad-lost-dictionary bad-torn-in-payload bad-salvaged-copy)) {
        my $program = 'import sys, tally_reader; tally_reader.load(sys.argv[1])';
        like run( 'python3', '-c', $program, fixture($name) )->{err}, qr/NotWhole: .*salvage=True/,
          "$name raises an error that says how to go on";
    }
    my ( undef, $samples, $problems ) =
      @{ evaluate( 'list(vars(load(path, salvage=True)).values())', 'bad-lost-dictionary' ) };
    like $problems->[0], qr/^damaged at byte \d+/, 'salvage lists the problems';
    my %at = map { $_->{time_ns} => $_ } @{$samples};
    is_deeply [ @{ $at{1300} }{qw(function period)} ], [ '[damaged]', 100 ],
      'a sample without its stack keeps its weight';
    is_deeply $at{1400}{stack}, [qw([damaged] parse)], 'lost callers are marked';
    is_deeply [ @{ $at{1700} }{qw(comm pid)} ], [ '[damaged]', undef ], 'so is a lost thread';
};

subtest 'pandas takes the samples as they are' => sub {
    my ($python) = grep { !run( $_, '-c', 'import pandas' )->{exit} } qw(python3 /usr/bin/python3);
    plan skip_all => 'needs pandas' if !$python;
    my $program = <<'PYTHON';
import pandas, sys, tally_reader
samples = pandas.DataFrame(tally_reader.load(sys.argv[1]).samples)
print(samples.groupby("stack").period.sum().to_dict())
PYTHON
    is output_of( $python, '-c', $program, fixture('good-example') ), "{('main', 'work'): 200}\n",
      'and can group them by stack';
};

done_testing;
