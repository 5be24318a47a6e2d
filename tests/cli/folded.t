#!/usr/bin/env perl
use strict;
use warnings;
use Test::More;
use List::Util qw(sum0);
use Tally      qw(tally slurp spew);
use Recording  qw(recording);

sub folded {
    my @arguments = @_;
    my $result    = tally( 'folded', @arguments );
    diag "exit $result->{exit}: $result->{err}" if $result->{exit};
    return $result->{out};
}

sub lines {
    my @lines = @_;
    return join q{}, map { "$_\n" } @lines;
}

sub weights {
    my ($text) = @_;
    return { $text =~ /^(.*) (\d+)$/mg };
}

my @every_100 = ( events => [ { name => 'page-faults', period => 100 } ] );

subtest 'stacks and weights' => sub {
    my @samples = map { { stack => $_ } } qw(main;b main;a;z main;a.cold main;a main;b main);
    recording( 'a.tally', { @every_100, samples => \@samples } );
    is folded('a.tally'),
      lines(
        'prog;main 100',
        'prog;main;a 100',
        'prog;main;a.cold 100',
        'prog;main;a;z 100',
        'prog;main;b 200'
      ),
      'stacks are merged, weighted by period and in byte order';
    is weights( folded(qw(--weight samples a.tally)) )->{'prog;main;b'}, 2,
      '--weight samples counts them';
    is weights( folded(qw(a.tally a.tally)) )->{'prog;main;b'}, 400, 'files add up';
    is tally( { stdin => 'a.tally' }, qw(folded -) )->{out}, folded('a.tally'),
      'standard input reads the same';
    recording( 'bare.tally', { samples => [ { stack => undef, repeat => 3 } ] } );
    is folded('bare.tally'), lines('prog;[unknown] 3'), 'a sample without a stack still counts';
    recording( 'no.tally', { @every_100, samples => [ { period => undef, repeat => 3 } ] } );
    my $result = tally(qw(folded no.tally));
    is $result->{out}, lines('prog;main 3'), 'samples without periods are counted';
    like $result->{err}, qr/weights count samples/, 'and it says so';
};

subtest 'random stacks over many segments' => sub {
    my ( $seed, @samples, %expected ) = (7);
    my $below = sub { $seed = ( $seed * 75 + 74 ) % 65_537; return $seed % $_[0] };
    my @names = ( 'a', 'a.b', 'a<b', 'ab', 'b', 'a b' );
    for ( 1 .. 1500 ) {
        my @stack = map { $names[ $below->( scalar @names ) ] } 0 .. $below->(5);
        my ( $tid, $period ) = ( 1 + $below->(4), 1 + $below->(1000) );
        my $comm = $tid % 2 ? 'odd' : 'even';
        push @samples, { stack => \@stack, comm => $comm, tid => $tid, period => $period };
        $expected{ join q{;}, $comm, @stack } += $period;
    }
    recording( 'random.tally', { chunk_rows => 100, segment_bytes => 1000, samples => \@samples } );
    is folded('random.tally'), lines( map { "$_ $expected{$_}" } sort keys %expected ),
      'the lines are those that adding up each sample gives';
};

subtest 'names' => sub {
    my @cases = (
        [ '_ZN1AclEv',        'A::operator()',     'operator() stays whole' ],
        [ '_ZN2FnIFviEE1aEv', 'Fn<void (int)>::a', 'a function type stays whole' ],
        [ 'Ljava/Foo;::run',  'Ljava/Foo:::run',   'a semicolon becomes a colon' ],
        [ 'stub 12.5',        'stub_12.5',         'a closing number cannot pass for a weight' ],
        [ "a\nb\e[0m\xff",    'a\x0ab\x1b[0m\xff', 'controls and stray bytes are made visible' ],
        [ { module => '/lib/libc.so.6' }, '[libc.so.6]', 'an unnamed frame shows its module' ],
        [ { module => '[vdso]' },         '[vdso]',      'brackets are not doubled' ],
        [ { module => undef },            '[unknown]',   'a frame in no module is unknown' ],
    );
    recording( 'names.tally', map { { samples => [ { stack => [ $_->[0] ] } ] } } @cases );
    for my $run ( 1 .. @cases ) {
        my ( undef, $expected, $name ) = @{ $cases[ $run - 1 ] };
        is folded( '--run', $run, 'names.tally' ), "prog;$expected 1\n", $name;
    }
    my @same = ( '_Z1fi', '_Z1fd', { function => 'f', module => '/lib/other.so' } );
    recording( 'same.tally', { samples => [ map { { stack => [$_] } } @same ] } );
    is folded('same.tally'), lines('prog;f 3'), 'frames that read the same make one line';
    is folded(qw(--demangle signature same.tally)),
      lines( 'prog;f 1', 'prog;f(double) 1', 'prog;f(int) 1' ),
      'signatures tell overloads apart';
};

subtest 'frames' => sub {
    my @stack = (
        { truncated => 1 },
        { function  => 'outer', file => '/src/a.c', line   => 7 },
        { function  => 'inner', file => '/src/b.h', line   => 3, inlined => 1 },
        { function  => 'js',    kind => 'jit',      module => '/tmp/perf-5.map' },
        { offset    => 0x2a },
        { function  => 'fault', kind => 'kernel', module => '[kernel]' }
    );
    recording( 'f.tally',
        { samples => [ { stack => \@stack, comm => 'my app', pid => 5, tid => 6 } ] } );
    my %expected = (
        '--weight=period' => 'my_app;[truncated];outer;inner;js;[prog];fault',
        '--annotate'      => 'my_app;[truncated];outer;inner_[i];js_[j];[prog];fault_[k]',
        '--pid-frames'    => 'my_app-5;[truncated];outer;inner;js;[prog];fault',
        '--tid-frames'    => 'my_app-5/6;[truncated];outer;inner;js;[prog];fault',
        '--lines'         => 'my_app;[truncated];outer:a.c:7;inner:b.h:3;js;[prog];fault',
        '--no-inline'     => 'my_app;[truncated];outer;js;[prog];fault',
        '--addresses'     => 'my_app;[truncated];outer;inner;js;[prog]+0x2a;fault',
    );
    is folded( $_, 'f.tally' ), "$expected{$_} 1\n", "$_ shapes the frames" for sort keys %expected;
};

subtest 'events' => sub {
    my @events = (
        { name => 'task-clock',  value  => 9 },
        { name => 'cycles',      period => 7 },
        { name => 'page-faults', period => 1 }
    );
    recording(
        'two.tally',
        {
            events  => \@events,
            samples => [ { event => 2, stack => 'b' }, { event => 1, stack => 'a' } ]
        }
    );
    my $result = tally(qw(folded two.tally));
    is $result->{out}, lines('prog;a 7'), 'the first sampled event is taken';
    like $result->{err}, qr/using cycles.*-e page-faults/, 'and it says so';
    is_deeply tally(qw(folded -e page-faults two.tally)),
      { exit => 0, out => "prog;b 1\n", err => q{} }, '-e chooses another';
    like tally(qw(folded -e task-clock two.tally))->{err}, qr/no selected event was sampled/,
      'a counted event has no stacks';
    $result = tally(qw(folded a.tally two.tally));
    is sum0( values %{ weights( $result->{out} ) } ), 601,
      'later runs give the same event, wherever they list it';

    my @late = ( { event => 2, stack => 'b' }, { checkpoint => 5e6 } );
    recording( 'idle.tally', { events => \@events, samples => \@late } );
    is folded('idle.tally'), lines('prog;b 1'), 'an event without samples yields to the next';
    recording( 'late.tally', { events => \@events, samples => [ @late, { event => 1 } ] } );
    is folded('late.tally'), lines('prog;main 7'), 'but not one whose samples come late';
};

subtest 'gaps' => sub {
    my %lossy = (
        name         => 'cycles',
        period       => 100,
        value        => 1550,
        twin_value   => 2000,
        throttles    => 1,
        lost_samples => 2
    );
    recording( 'gaps.tally',
        { events => [ \%lossy ], samples => [ { repeat => 10 }, { skip => 3 } ] } );
    is tally(qw(folded --gaps gaps.tally))->{out},
      lines( '[damaged] 300', '[lost] 200', '[throttled] 450', '[unsampled] 50', 'prog;main 1000' ),
      'each gap has a frame, and damage is not counted as lost too';
    my %shared =
      ( name => 'cycles', period => 100, value => 1000, reference_ns => 4e8, running_ns => 1e8 );
    recording( 'shared.tally', { events => [ \%shared ], samples => [ { repeat => 10 } ] } );
    my $result = tally(qw(folded --gaps shared.tally));
    is $result->{out}, lines( '[multiplexed] 3000', 'prog;main 1000' ), 'multiplexing has a frame';
    like $result->{err}, qr/estimate/, 'and makes the total an estimate';

    recording(
        'over.tally',
        {
            events  => [ { name   => 'cycles', freq => 99, value => 700 } ],
            samples => [ { period => 1000 } ]
        }
    );
    $result = tally(qw(folded --gaps over.tally));
    is $result->{out}, lines('prog;main 1000'), 'periods above the total are not rescaled';
    like $result->{err}, qr/exceed the true total by 300\b/, 'and the excess is reported';
    recording( 'blind.tally',
        { events => [ { name => 'cycles', freq => 99, value => undef } ], samples => [ {} ] } );
    like tally(qw(folded --gaps blind.tally))->{err}, qr/total is not known/,
      'a missing total is reported';
    is tally( qw(folded --gaps gaps.tally), @{$_} )->{exit}, 2, "--gaps with @{$_} is a usage error"
      for [qw(--comm prog)], [qw(--weight samples)];
};

subtest 'differences' => sub {
    recording( 'old.tally',
        { samples => [ { stack => 'both', repeat => 2 }, { stack => 'gone' } ] } );
    recording( 'new.tally',
        { samples => [ { stack => 'both', repeat => 3 }, { stack => 'added' } ] } );
    is folded(qw(--diff old.tally new.tally)),
      lines( 'prog;added 0 1', 'prog;both 2 3', 'prog;gone 1 0' ),
      'each stack has its weight on either side';
    spew( 'twice.tally', slurp('old.tally'), slurp('new.tally') );
    like tally(qw(folded --diff old.tally twice.tally))->{err}, qr/1 run of A but 2 of B/,
      'unequal numbers of runs draw a warning';
    is tally(qw(folded --diff old.tally over.tally))->{exit}, 1,
      'different events are not compared';
    is tally(qw(folded --diff old.tally))->{exit}, 2, 'it takes two files';
};

subtest 'damage' => sub {
    my $whole    = weights( folded('random.tally') );
    my $bytes    = slurp('random.tally');
    my $salvaged = 0;
    for my $tenth ( 2 .. 8 ) {
        my $at = int( length($bytes) * $tenth / 10 );
        spew( 'hit.tally', $bytes ^ ( "\0" x $at . "\x10" ) );
        my $result = tally(qw(folded hit.tally));
        my $got    = weights( $result->{out} );
        is $result->{exit},        3, "a flipped bit at $tenth tenths gives exit code 3";
        is sum0( values %{$got} ), sum0( values %{$whole} ), 'every sample keeps its weight';
        is_deeply [ grep { !/\[damaged\]/ && $got->{$_} > ( $whole->{$_} // 0 ) } keys %{$got} ],
          [], 'no stack is invented';
        $salvaged += grep { /\[damaged\]/ } keys %{$got};
    }
    ok $salvaged, 'what was hit is under [damaged]';
    spew( 'kept.txt', 'before' );
    is tally(qw(folded -o kept.txt a.tally kept.txt.missing))->{exit}, 1,
      'a missing file is a failure';
    is slurp('kept.txt'), 'before', 'that leaves the output as it was';
};

done_testing;
