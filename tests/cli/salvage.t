#!/usr/bin/env perl
# What every command makes of a file that is damaged, or that it must refuse.
use strict;
use warnings;
use Conformance qw(conformance_cases reading_commands);
use IO::Uncompress::Gunzip qw(gunzip);
use JSON::PP qw(decode_json);
use Tally qw(csv_rows slurp source_path spew tally);
use Test::More;

my @cases = conformance_cases();
my %case  = map { $_->{name} => $_ } @cases;

# The commands that do not give this exit code and these words.
sub commands_that_differ {
    my ( $file, $exit, $words ) = @_;
    my @differ;
    for my $command ( reading_commands($file) ) {
        my $result = tally( @{$command} );
        my $said   = $result->{err} . ( $command->[0] eq 'verify' ? $result->{out} : q{} );
        push @differ, "@{$command}: $result->{exit}: $said"
          if $result->{exit} != $exit || $said !~ $words || ( $exit != 1 && !length $result->{out} );
    }
    return \@differ;
}

subtest 'every command carries on past damage, says what is missing and exits with 3' => sub {
    my %words = (
        'bad-torn-in-payload'     => qr/run 1(?: stops at byte|: at byte \d+: the run stops)/,
        'bad-flipped-payload'     => qr/\b2 (?:samples are )?missing/,
        'bad-lost-dictionary'     => qr/at byte \d+\W+these bytes are damaged/,
        'bad-lost-description'    => qr/description is damaged/,
        'bad-garbage-around-runs' => qr/at byte 0\b.*belong to no run/
    );
    for my $name ( sort keys %words ) {

        # compare needs one whole run.
        spew( 'bad.tally', map { slurp( $case{$_}{path} ) } $name, 'good-example' );
        is_deeply commands_that_differ( 'bad.tally', 3, $words{$name} ), [], $name;
    }
};

subtest 'a real recording is told of a text-mode transfer that spared its sync markers' => sub {
    spew( 'mangled.tally', slurp( source_path('testdata/v1/small.tally') ) =~ s/(?<!\r)\n/\r\n/gr );
    like tally(qw(stat mangled.tally))->{err}, qr/text-mode transfer.*again as binary/, 'with the cure';
};

subtest 'every command says what a file is that it cannot read' => sub {
    for my $name (qw(bad-empty bad-perf-data bad-text-mode-to-unix unsupported-newer-version
        unsupported-critical-chunk unsupported-encoding)) {
        my $message = $case{$name}{faults}[0]{message};
        is_deeply commands_that_differ( $case{$name}{path}, 1, qr/\Q$message\E$/m ), [], $name;
    }
};

subtest 'no odd file makes a command crash, or fail without a word' => sub {
    spew( 'all.tally', map { slurp( $_->{path} ) } grep { $_->{exit} != 1 } @cases );
    for my $path ( 'all.tally',
        map { $case{$_}{path} }
        qw(bad-torn-in-first-bytes good-nothing-known good-extreme-numbers good-lanes-that-lack-fields) )
    {
        my @failed = grep {
            my $result = tally( @{$_} );
            $result->{exit} !~ /\A[013]\z/ || $result->{exit} == 1 && $result->{err} eq q{}
        } reading_commands($path);
        is_deeply [ map { "@{$_}" } @failed ], [], $path =~ s{.*/}{}r;
    }
};

subtest 'a torn copy of a run does not hide a whole one that follows' => sub {
    my $whole = slurp( $case{'good-example'}{path} );
    spew( 'copies.tally', substr( $whole, 0, 150 ), $whole, $whole );
    my $result = tally(qw(stat --json copies.tally));
    is_deeply [ map { "$_->{run} $_->{status}" } @{ decode_json( $result->{out} )->{runs} } ],
      [ '1 incomplete', '2 complete' ], 'both are shown';
    like $result->{err}, qr/run 3 repeats run 2 .*counted once/, 'and the whole one counts once';
};

subtest 'a file in which no run survives is never replaced by an empty one' => sub {
    my $bytes = slurp( $case{'bad-torn-in-first-bytes'}{path} );
    for my $command (qw(repack symbolize)) {
        my $result = tally( $command, spew( 'stub.tally', $bytes ), qw(--force -o stub.tally) );
        is_deeply [ $result->{exit}, slurp('stub.tally') ], [ 1, $bytes ], $command;
        like $result->{err}, qr/no run could be read/, 'which says why';
    }
};

# Two of its six samples, of period 100, were in the chunk that is damaged. The true total is 625.
subtest 'samples that cannot be read keep their weight' => sub {
    my $path = $case{'bad-flipped-payload'}{path};
    is tally( 'folded', $path )->{out}, "[damaged] 200\ndemo;main;copy 200\ndemo;main;parse 200\n",
      'folded';
    my ($row) = grep { $_->{damaged} } @{ decode_json( tally( qw(report --json), $path )->{out} )->{events}[0]{rows} };
    is_deeply [ @{$row}{qw(function samples sampled)} ], [ '[damaged]', 2, 200 ], 'report';
    ($row) = grep { $_->{function} eq '[damaged]' } csv_rows( qw(--table functions), $path );
    is_deeply [ @{$row}{qw(samples sampled)} ], [ 2, 200 ], 'the table of functions';
    is_deeply [ map { $_->{cumulative} } csv_rows($path) ], [ 100, 200, 500, 600 ],
      'the running sum of the samples';
    ($row) = csv_rows( qw(--table totals), $path );
    is_deeply [ @{$row}{qw(total total_is sampled lost unsampled)} ], [ 625, 'exact', 400, 200, 25 ],
      'the ledger';
    like tally( 'svg', $path )->{out}, qr/\[damaged\] \(2 samples, 200 page-faults, 33\.3%\)/, 'svg';
    like tally( 'html', $path )->{out}, qr/Damage hides where 33\.3% of the samples fell/, 'html';
    gunzip( \tally( 'pprof', $path )->{out}, \my $profile );
    like $profile, qr/\[damaged\]/, 'pprof';
};

subtest 'a name that damage took is never replaced by another' => sub {
    my $path = $case{'bad-lost-dictionary'}{path};
    is tally( 'folded', $path )->{out}, <<~'END', 'only the frames and threads that it took are unknown';
        [damaged];main;copy 100
        [damaged];main;parse 200
        demo;[damaged] 100
        demo;[damaged];parse 100
        demo;copy;[damaged];fresh 100
        demo;main;copy 100
        demo;main;fresh 100
        demo;main;parse 200
        demo;parse;[damaged] 100
        worker;main;emit;copy 100
        END
    for my $command (qw(repack symbolize)) {
        spew( 'copy.tally', tally( $command, qw(-o -), $path )->{out} );
        my $result = tally(qw(folded copy.tally));
        is_deeply [ @{$result}{qw(exit out)} ], [ 3, tally( 'folded', $path )->{out} ],
          "and they stay so in what $command writes";
    }
};

done_testing;
