#!/usr/bin/env perl
use strict;
use warnings;
use Test::More;
use Tally     qw(tally csv_rows parse_csv slurp spew);
use Recording qw(recording);

sub csv { my @arguments = @_; return tally( 'csv', @arguments )->{out} }

sub cells {
    my ( $columns, @arguments ) = @_;
    return [ map { join q{|}, @{$_}{ split q{ }, $columns } } csv_rows(@arguments) ];
}

sub header { my @arguments = @_; return csv(@arguments) =~ s/\n.*//sr }

my %leaf = ( function => '_Z4workIidEvT_T0_', offset => 0x11e5, file => 'w.cc', line => 12 );
my $id   = '00112233-4455-6677-8899-aabbccddeeff';
recording(
    'a.tally',
    {
        id      => $id =~ tr/-//dr,
        labels  => { commit => 'abc' },
        command => [ 'prog', 'two words' ],
        facts   => { host => 'box', cpu_model => 'Z80', kernel => '6.1' },
        events  => [
            { name => 'instructions', period => 100, value => 350 },
            { name => 'task-clock',   value  => 9000 }
        ],
        samples => [
            { stack      => [ 'main', \%leaf ], address => 0x4011e5, pid => 7, tid => 8, cpu => 1 },
            { checkpoint => 1_500_000, readings => [ { value => 120 }, { value => 4000 } ] },
            { comm       => 'other' },
            { stack      => undef, comm => undef, cpu => undef },
        ],
        user_ns       => 5,
        system_ns     => 6,
        max_rss_bytes => 4096
    },
    { labels => { size => 'big' }, exit_code => 9, samples => [ {} ] }
);

subtest 'columns' => sub {
    my %fixed = (
        samples =>
'event,time_ns,pid,tid,comm,cpu,period,cumulative,address,module,offset,function,file,line',
        totals =>
          'event,unit,total,total_is,raw_count,percent_running,samples,sampled,lost_samples,'
          . 'lost,throttles,throttled,multiplexed,unsampled,unsampled_cause',
        functions =>
'event,module,function,samples,sampled,share,share_low,share_high,inclusive_samples,inclusive_sampled',
        intervals => 'event,start_ns,end_ns,count,samples,sampled,count_is',
        runs      =>
'started,command,host,cpu_model,kernel,status,exit_code,wall_ns,user_ns,system_ns,max_rss_bytes'
    );
    is header( qw(a.tally --labels --table), $_ ), "run,run_id,$fixed{$_},label.commit,label.size",
      "$_ has its columns"
      for sort keys %fixed;
    is header('a.tally'), "run,run_id,$fixed{samples}", 'samples have labels only on request';
    is csv( qw(a.tally --run 1 --columns), 'function,label.commit,cumulative,stack' ) =~
      s/\n.*\n.*\n\z//r,
qq{function,label.commit,cumulative,stack\n"work<int, double>",abc,100,"main;work<int, double>"},
      '--columns picks and orders, optional columns too';
    my $result = tally(qw(csv a.tally --columns fucntion));
    is_deeply [ @{$result}{qw(exit out)} ], [ 2, q{} ], 'an unknown column is a usage error';
    like $result->{err}, qr/did you mean 'function'/, 'with a suggestion';
    is tally( { stdin => 'a.tally' }, qw(csv --table runs -) )->{out},
      csv(qw(--table runs a.tally)),
      'the labels of later runs are found in standard input too';
};

subtest 'samples' => sub {
    my ( undef, @rows ) = split /\n/, csv('a.tally');
    is $rows[0],
qq{1,$id,instructions,1000000,7,8,prog,1,100,100,0x4011e5,/bin/prog,0x11e5,"work<int, double>",w.cc,12},
      'a row holds what was recorded';
    is $rows[2], "1,$id,instructions,3000000,,,,,100,300,,,,,,", 'what is unknown is empty';
    is_deeply cells( 'run cumulative', qw(a.tally a.tally) ),
      [qw(1|100 1|200 1|300 2|1 3|100 3|200 3|300 4|1)],
      'runs count across files, and each has its own running sum';
    is_deeply cells( 'cumulative', qw(--comm other a.tally) ), [200],
      'a filter leaves the running sum as it is';

    recording(
        'late.tally',
        {
            samples => [
                ( map { { time_ns => $_, period => $_ } } 10, 30, 20 ),
                { skip    => 5 },
                { time_ns => 40 }
            ]
        }
    );
    is_deeply cells( 'time_ns cumulative', 'late.tally' ), [qw(10|10 20|30 30|60 40|66)],
      'late samples are put in time order, and damaged ones stay in the running sum';

    my $raw = 'cpu/event=1,umask=2/';
    recording(
        'group.tally',
        { samples => [ { data_address => 0x7e10, weight => 0 }, {} ] },
        {
            events => [
                { name => 'cycles', period => 5 },
                map { { name => $_, member => 1 } } 'branches',
                $raw
            ],
            samples => [ { counts => [ 11, 22 ] } ]
        }
    );
    is_deeply cells( "data_address weight count.branches count.$raw", 'group.tally' ),
      [ '0x7e10|0||', '|||', '||11|22' ],
      'data addresses, weights and group counts appear where recorded';
    is csv( qw(group.tally --run 2 --columns), "count.$raw,period" ),
      qq{"count.$raw",period\n22,5\n},
      'a column with commas in its name can be chosen';
};

subtest 'summaries' => sub {
    is_deeply cells(
        'event unit total total_is samples sampled unsampled unsampled_cause',
        qw(--table totals --run 1 a.tally)
      ),
      [ 'instructions||350|exact|3|300|50|partial_periods', 'task-clock|ns|9000|exact||||' ],
      'totals hold the ledger';
    is cells( 'total total_is raw_count samples sampled lost unsampled',
        qw(--table totals --comm other a.tally) )->[0],
      '|unknown||1|100||', 'under a filter only the samples are known';
    is_deeply cells( 'event start_ns end_ns count samples sampled',
        qw(--table intervals --run 1 a.tally) ),
      [
        'instructions|0|1500000|120|1|100',          'task-clock|0|1500000|4000||',
        'instructions|1500000|1000000000|230|2|200', 'task-clock|1500000|1000000000|5000||'
      ],
      'intervals hold what was counted between checkpoints';
    is_deeply cells( 'count count_is samples',
        qw(--table intervals -e instructions --comm other a.tally) ),
      [ '|unknown|0', '|unknown|1' ], 'under a filter they hold the matching samples alone';
    is_deeply cells(
'started command host cpu_model kernel status exit_code user_ns max_rss_bytes label.commit label.size',
        qw(--table runs a.tally)
      ),
      [
        q{2023-11-14T22:13:20Z|prog 'two words'|box|Z80|6.1|complete|0|5|4096|abc|},
        '2023-11-14T22:13:20Z|prog||||failed|9||||big'
      ],
      'runs hold the machine, the outcome and the labels';
    is_deeply cells( 'run function samples', qw(--table functions --where size=big a.tally) ),
      ['2|main|1'], 'functions are per run';

    recording(
        'odd.tally',
        {
            samples => [ { period => 900 } ],
            events  => [
                { name => 'cycles',   freq => 9,   value => 700 },
                { name => 'energy',   unit => 'J', scale => 0.25, value => 5 },
                { name => 'branches', not_supported => 1 }
            ]
        }
    );
    is_deeply cells( 'total total_is unsampled', qw(--table totals odd.tally) ),
      [ '700|exact|-200', '1.25|exact|', '|not_supported|' ],
      'a negative number is not guarded, a scale applies, and what was not counted is not 0';
};

subtest 'text and dialects' => sub {
    my @names =
      ( '=1+1', '+a', '-b', '@c', "\td", "\re", 'a;b,"c"', "two\nlines", "\xc5\xbc", "\xff\e[m" );
    my @shown = ( @names[ 0 .. 8 ], '\xff\x1b[m' );
    recording( 'names.tally', { samples => [ map { { stack => [$_], comm => $_ } } @names ] } );
    my @guarded = ( ( map { "'$_" } @shown[ 0 .. 5 ] ), @shown[ 6 .. 9 ] );
    is_deeply cells( 'function', 'names.tally' ), \@guarded,
      'formulas are guarded and stray bytes escaped';
    is_deeply cells( 'comm', qw(--no-formula-guard names.tally) ), \@shown,
      'the guard can be turned off';
    my %separators = ( csv => q{,}, excel => q{,}, 'excel-eu' => q{;}, tsv => "\t" );
    for my $dialect ( sort keys %separators ) {
        my ( undef, @rows ) =
          parse_csv( csv( qw(names.tally --dialect), $dialect ), $separators{$dialect} );
        is_deeply [ map { $_->[13] } @rows ], \@guarded, "names survive $dialect";
    }
    my @one =
      ( qw(--table functions --run 1 --tid 8 a.tally --columns), 'function,share', '--dialect' );
    my $bom = "\xef\xbb\xbf";
    like csv( @one, 'excel' ), qr/\A${bom}function,share\r\n"work<int, double>",1\.0+\r\n/,
      'excel has a BOM and CRLF';
    like csv( @one, 'excel-eu' ), qr/\A${bom}function;share\r\nwork<int, double>;1,0+\r\n/,
      'excel-eu has ; and a decimal comma';
    like csv( @one, 'tsv' ), qr/\Afunction\tshare\nwork<int, double>\t1\.0+\n/, 'tsv has tabs';
};

subtest 'long tables' => sub {
    my ( $head, @rows ) = split /^/, csv('a.tally');
    is tally(qw(csv a.tally --split 2 -o part.csv))->{exit}, 0, '--split succeeds';
    is_deeply [ map { slurp($_) } glob 'part*' ],
      [ "$head$rows[0]$rows[1]", "$head$rows[2]$rows[3]" ],
      'each part has the header and its rows, and none is empty';
    like tally(qw(csv a.tally --split 9 -o part.csv))->{err}, qr/part-002\.csv was there before/,
      'a stale part is pointed out';
    is tally(qw(csv a.tally --split 2))->{exit}, 2, 'parts need a name';

    recording( 'long.tally',
        { samples => [ { repeat => 1_048_575, step_ns => 1 }, { comm => 'last' } ] } );
    my @long = qw(csv long.tally --columns cpu -o /dev/null);
    like tally(@long)->{err}, qr/spreadsheet holds 1,048,576 rows.*--split/,
      'a table too long for a spreadsheet draws a warning';
    is tally( @long, qw(--comm prog) )->{err}, q{}, 'one that just fits does not';
};

subtest 'bad input' => sub {
    recording( 'cut.tally', { status => 'cut', samples => [ { repeat => 2 } ] } );
    is tally( qw(csv cut.tally --table), $_ )->{exit}, 3, "$_ of a cut run exits with 3"
      for qw(samples totals functions intervals runs);
    is_deeply cells( 'status exit_code wall_ns', qw(--table runs cut.tally) ), ['incomplete||'],
      'which has no outcome';
    is scalar csv_rows('cut.tally'), 2, 'but has its samples';
    my $result = tally( 'csv', spew( 'text.tally', "not a recording\n" ) );
    is_deeply [ @{$result}{qw(exit out)} ], [ 1, q{} ], 'what is no recording gives no table';
    is tally(qw(csv a.tally -o a.tally))->{exit}, 1, 'the input is never overwritten';
};

done_testing;
