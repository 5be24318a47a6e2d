#!/usr/bin/env perl
use strict;
use warnings;
use Test::More;
use JSON::PP  qw(decode_json);
use Tally     qw(tally csv_rows);
use Recording qw(recording);

sub section {
    my @arguments = @_;
    return decode_json( tally( qw(report --json), @arguments )->{out} )->{events}[0];
}

sub rows {
    my ( $keys, @arguments ) = @_;
    return [
        map {
            join q{ }, map { $_ // q{-} } @{$_}{ split q{ }, $keys }
        } @{ section(@arguments)->{rows} }
    ];
}

sub warnings_of {
    my @runs = @_;
    return join q{ }, map { $_->{key} } @{ section( recording( 'w.tally', @runs ) )->{warnings} };
}

my %outer = ( function => 'outer', file   => '/src/a.c',     line   => 7, offset => 0x50 );
my %copy  = ( function => 'copy',  module => '/lib/libc.so', offset => 0x99 );
my %run   = (
    events  => [ { name => 'cycles', period => 10, value => 10_009 } ],
    samples => [
        { stack => 'main;walk;walk;walk', repeat => 500 },
        {
            stack  => [ 'main', 'walk', \%copy ],
            repeat => 300,
            comm   => 'helper',
            tid    => 101,
            cpu    => 1
        },
        {
            stack  => [ 'main', \%outer, { %outer, function => 'inner', line => 3, inlined => 1 } ],
            repeat => 153,
            tid    => 102
        },
        {
            stack  => [ { truncated => 1 }, { %copy, function => undef, offset => 0x10 } ],
            repeat => 47
        },
    ]
);
recording( 'a.tally', \%run );

subtest 'rows' => sub {
    my $counts = 'samples inclusive_samples';
    is_deeply rows( "function $counts", 'a.tally' ),
      [ 'walk 500 800', 'copy 300 300', 'inner 153 153', '- 47 47', 'main 0 953', 'outer 0 153' ],
      'functions have self and inclusive counts, with recursion counted once';
    is_deeply rows( "module $counts", qw(--by module a.tally) ),
      [ '/bin/prog 653 953', '/lib/libc.so 347 347' ], 'by module';
    is_deeply rows( 'comm sampled', qw(--by comm a.tally) ), [ 'prog 7000', 'helper 3000' ],
      'by comm';
    is_deeply rows( 'comm pid tid samples', qw(--by thread a.tally) ),
      [ 'prog 100 100 547', 'helper 100 101 300', 'prog 100 102 153' ], 'by thread';
    is_deeply rows( 'cpu share', qw(--by cpu a.tally) ), [ '0 0.7', '1 0.3' ], 'by CPU';
    is_deeply rows( 'offset function samples', qw(--by address --limit 4 a.tally) ),
      [ '0x1010 walk 500', '0x99 copy 300', '0x50 outer 153', '0x10 - 47' ],
      'an address belongs to the function that holds its code';
    is_deeply [ grep { m{^/} } @{ rows( "file line $counts", qw(--by line a.tally) ) } ],
      [ '/src/a.c 3 153 153', '/src/a.c 7 0 153' ], 'by line';
    is rows( 'function samples', qw(--no-inline a.tally) )->[2], 'outer 153',
      'inlined code can count as its host';
    is rows( 'function', qw(--sort inclusive a.tally) )->[0], 'main',
      'rows can go by inclusive weight';

    my @keys = qw(samples sampled share share_low share_high inclusive_samples inclusive_sampled);
    my $text = sub {
        [
            map {
                join q{ }, map { sprintf '%.6f', $_ } @{$_}{@keys}
            } @_
        ]
    };
    is_deeply $text->( csv_rows(qw(--table functions a.tally)) ),
      $text->( @{ section('a.tally')->{rows} } ),
      'the functions table holds the same figures';
};

subtest 'header' => sub {
    my $text = tally(qw(report a.tally))->{out};
    like $text, qr/samples +1,000\n +sampled +10,000 .*99\.9%.*\n +true total +10,009 +exact/,
      'samples, their sum and the true total stand apart';

    # scipy's Wilson interval for 500 of 1,000 is 0.46907 to 0.53093.
    like $text, qr/50\.0% +46\.9% to 53\.1% +500 +5,000 +80\.0% +prog +walk$/m,
      'a share has its interval';
    like tally(qw(report --limit 1 a.tally))->{out}, qr/50\.0% in 3 more rows/,
      'rows left out are summed up';
    like $text, qr/\[unknown\]\n +and 2 callers with no samples of their own.*\n\z/,
      'functions that only call others are counted, not listed';
    like tally(qw(report --limit 0 a.tally))->{out}, qr/ 0 +95\.3% +prog +main$/m,
      'unless all rows are asked for';

    # For 800 of 1,000 it is 0.77408 to 0.82362.
    my $inclusive = tally(qw(report --sort inclusive a.tally))->{out};
    like $inclusive, qr/^ +Inclusive +95% interval .* Self /m, 'the inclusive share can lead';
    like $inclusive, qr/80\.0% +77\.4% to 82\.4% +800 +8,000 +50\.0% +prog +walk$/m,
      'with its own interval and counts';

    my $part = section(qw(--comm helper a.tally));
    is_deeply [ @{$part}{qw(samples total total_is coverage)} ], [ 300, undef, 'unknown', undef ],
      'a filter leaves no true total';
    is $part->{unfiltered}{total}, 10_009, 'but the whole run has its own';
    like tally(qw(report --comm helper a.tally))->{out},
      qr/true total +unknown.*whole run.*10,009/s, 'which the text labels';

    recording( 'runs.tally', \%run, \%run, { %run, status => 'incomplete' } );
    is_deeply [ @{ section( '--run', '1,2', 'runs.tally' ) }{qw(runs samples total total_is)} ],
      [ 2, 2000, 20_018, 'exact' ], 'runs add up';
    is section('runs.tally')->{total_is}, 'at_least',
      'an incomplete one makes the sum a lower bound';
    is tally(qw(report runs.tally))->{exit}, 3, 'and the exit code 3';

    my @events = map { { name => $_, period => 1 } } qw(cycles page-faults);
    recording(
        'two.tally',
        { events => \@events,            samples => [ { repeat => 2 }, { event => 1 } ] },
        { events => [ reverse @events ], samples => [ { repeat => 10 } ] }
    );
    is_deeply [ map { "$_->{event} $_->{samples}" }
          @{ decode_json( tally(qw(report --json two.tally))->{out} )->{events} } ],
      [ 'cycles 2', 'page-faults 11' ], 'events match by name and are never added together';
    recording( 'same.tally',
        { events => [ @events[ 0, 0 ] ], samples => [ { repeat => 2 }, { event => 1 } ] } );
    is section(qw(same.tally same.tally))->{samples}, 4, 'nor are two of one name in one run';
};

subtest 'warnings' => sub {
    my @plenty = ( samples => [ { repeat => 1000 } ] );
    is warnings_of( \%run ), q{}, 'a sound profile draws none';
    is warnings_of( { samples => [ { repeat => 47 } ] } ), 'few_samples', '47 samples are too few';
    is warnings_of( { samples => [ { repeat => 1000 }, { period => 1e6 } ] } ), 'few_samples',
      'so are 1,001 when one outweighs the rest';
    is warnings_of( { @plenty, events => [ { name => 'cycles', period => 1, value => 9000 } ] } ),
      'low_coverage', 'low coverage';
    is warnings_of( { @plenty, events => [ { name => 'cycles', freq => 9, value => 400 } ] } ),
      'excess', 'periods far above the total';
    is warnings_of( { samples => [ { repeat => 1000, stack => [ {} ] } ] } ), 'unnamed',
      'missing names';
    is warnings_of( { samples => [ { repeat => 1000 }, { skip => 10 } ] } ), 'damaged', 'damage';
    is_deeply rows( 'function samples', 'w.tally' ), [ 'main 1000', '[damaged] 10' ],
      'which has a row';
    is warnings_of( {@plenty}, { @plenty, command => ['other'] } ), 'mixed_commands',
      'different commands';
    like tally(qw(report --by line w.tally))->{out}, qr/No source lines/, 'no lines to go by';
};

recording(
    'evil.tally',
    {
        command => ["\e[2J"],
        events  => [ { name => "\e[1m", period => 1 } ],
        samples => [
            {
                comm  => "\e]0;",
                stack => [ { function => "a\e[31m\n", module => "/\e", file => "\e", line => 1 } ]
            }
        ]
    }
);
for my $by (qw(function module comm thread address line)) {
    like tally( qw(report evil.tally --by), $by )->{out}, qr/\A[^\e]*\\x1b[^\e]*\z/,
      "names by $by cannot steer a terminal";
}

done_testing;
