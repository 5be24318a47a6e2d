#!/usr/bin/env perl
# What every reader shares: its files, the selection, and the report of what cannot be read.
use strict;
use warnings;
use JSON::PP qw(decode_json);
use Recording qw(recording);
use Tally qw(run tally output_of slurp spew);
use Test::More;

sub dumped {
    my ( $type, @arguments ) = @_;
    my @lines = map { decode_json($_) } split /\n/, output_of( 'tally', 'dump', @arguments );
    return grep { $_->{type} eq $type } @lines;
}

sub runs {
    my @arguments = @_;
    return join q{ }, map { $_->{run} } dumped( 'run', @arguments );
}

sub fails_with {
    my ( $arguments, $exit, $pattern, $name ) = @_;
    my $result = tally( 'stat', @{$arguments} );
    is_deeply [ $result->{exit}, $result->{out} ], [ $exit, q{} ], "$name exits with $exit";
    return like $result->{err}, $exit == 2 ? $pattern : qr/\A[^\n]*$pattern[^\n]*\n\z/,
      'and says why';
}

my @files = (
    recording( 'a.tally', map { { labels => { commit => $_, os => 'x' } } } qw(a b a) ),
    recording( 'b.tally', { labels => { commit => 'c' } }, {} )
);

subtest 'runs count from 1 across the input' => sub {
    is runs(@files), '1 2 3 4 5', 'all by default';
    is runs( @files, '--run', $_->[0] ), $_->[1], "--run $_->[0]"
      for [ 4, 4 ], [ -1, 5 ], [ '1,3-4', '1 3 4' ], [ '-2--1', '4 5' ], [ '3--2', '3 4' ];
    is runs( @files, qw(--where commit=a) ),                  '1 3',   '--where keeps the numbers';
    is runs( @files, qw(--where commit=a --where commit=c) ), '1 3 4', 'values are alternatives';
    is runs( @files, qw(--where os=x --where commit=b) ),     '2',     'labels must all hold';
    is runs( @files, qw(--where commit=) ),                   '5', 'an empty value is no label';
    is runs( @files, qw(--where commit=a --run -1) ),         '3', '-1 is the last that matches';
};

subtest 'input comes from files, pipes or the default' => sub {
    my $piped = run( 'sh', '-c', 'cat a.tally b.tally | tally dump - --run -2' );
    like $piped->{out}, qr/\A\{"type":"run","run":4,/, 'a pipe can be counted from its end';
    like tally( { stdin => 'a.tally' }, qw(dump - --run -1) )->{out}, qr/\A\{"type":"run","run":3,/,
      'and so can a redirected file';
    fails_with [], 1, qr/no recording\.tally here.*tally record/, 'no default file';
    recording('recording.tally');
    is runs(), '1', 'recording.tally is the default';
    fails_with [qw(- -)], 2, qr/only once/, 'standard input twice';
};

subtest 'what cannot be read gets a one-line reason' => sub {
    mkdir 'folder';
    fails_with [qw(a.tally gone)],                    1, qr/gone: No such file/,   'a missing file';
    fails_with ['folder'],                            1, qr/folder: is a folder/,  'a folder';
    fails_with [ spew('empty') ],                     1, qr/empty: .*empty/,       'an empty file';
    fails_with [ spew( 'text', "hello\n" x 50 ) ],    1, qr/not a tally record/,   'a text file';
    fails_with [ spew( 'p', 'PERFILE2', "\0" x 99 ) ], 1, qr/perf\.data.*import/, 'perf.data';
};

subtest 'a selection that matches nothing says so' => sub {
    fails_with [ @files, qw(--run 6) ],          1, qr/no run 6: the input has 5 runs/, 'a number';
    fails_with [ @files, qw(--where commit=z) ], 1, qr/commit=z; the runs have commit=a/, 'a label';
    fails_with [ @files, qw(-e page-fault) ],    1, qr/did you mean page-faults/, 'an event';
    fails_with [ @files, @{$_} ], 2, qr/$_->[0]/, "@{$_}"
      for [qw(--run 0)], [ '--run', '3-2' ], [ '--pid', '1,' ], [ '--time', '2,1' ], [qw(--time 1)];
    my $result = tally( 'stat', @files, qw(--comm nobody) );
    is $result->{exit}, 0, 'no matching sample is an answer';
    like $result->{err}, qr/no sample matches --comm nobody/, 'that draws a warning';
};

subtest 'filters choose samples' => sub {
    my $in_libc = [ 'main', { function => 'read', module => '/lib/libc.so.6' } ];
    my $file    = recording(
        'samples.tally',
        {
            chunk_rows    => 2,
            segment_bytes => 1,
            events        => [
                { name => 'cycles:u',     period => 1 },
                { name => 'instructions', member => 1 },
                { name => 'cpu/a=1,b=2/', period => 1 }
            ],
            samples => [
                { period => 1, time_ns => 1e9, comm => 'a',   pid => 1, counts => [10] },
                { period => 2, time_ns => 2e9, comm => 'b,c', pid => 2, tid => 3, counts => [20] },
                { period => 3, time_ns => 3e9, cpu  => 5,     stack => $in_libc, counts => [30] },
                { period => 4, time_ns => 4e9, cpu  => undef, event => 2 },
            ]
        }
    );
    my %periods = (
        '--comm a'                => '1',
        '--comm a,prog'           => '1 3 4',
        '--comm b,c'              => '2',
        '--pid 1-2'               => '1 2',
        '--tid 3'                 => '2',
        '--cpu 0'                 => '1 2',
        '--cpu 0 --pid 2,100'     => '2',
        '--dso libc.so.6'         => '3',
        '--dso /bin/prog'         => '1 2 4',
        '--time 2,4'              => '2 3',
        '--time ,2000ms'          => '1',
        '--time 3.5,'             => '4',
        '-e cycles'               => '1 2 3',
        '-e cpu/a=1,b=2/'         => '4',
        '-e cpu/a=1,b=2/,cycles:u' => '1 2 3 4',
    );
    for my $options ( sort keys %periods ) {
        my @samples = dumped( 'sample', $file, split q{ }, $options );
        is join( q{ }, map { $_->{period} } @samples ), $periods{$options}, $options;
    }
    is_deeply( ( dumped( 'sample', $file, qw(--tid 3) ) )[0]{counts},
        [20], 'a row keeps the counts of its group' );
};

subtest 'only trouble with selected runs counts, and it does not flood' => sub {
    my $file = recording( 'torn.tally', {}, map { { status => 'cut' } } 1 .. 30 );
    is tally( 'stat', $file, qw(--run 1) )->{exit}, 0, 'a sound run among torn ones exits with 0';
    my $result = tally( 'info', $file );
    is $result->{exit}, 3, 'all of them with 3';
    cmp_ok $result->{err} =~ tr/\n//, '<=', 10, 'in a few lines';
    like $result->{err}, qr/22 more.*tally verify/, 'that count the rest';
    spew( 'junk.tally', slurp('a.tally'), 'x' x 100, slurp('b.tally') );
    $result = tally(qw(info junk.tally));
    is $result->{exit}, 3, 'bytes between runs are damage';
    like $result->{out}, qr/^ +5 /m, 'that costs no run';
};

done_testing;
