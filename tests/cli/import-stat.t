#!/usr/bin/env perl
# perf stat -x output, as perf writes it and as people save it.

use strict;
use warnings;
use Tally qw(tally csv_rows spew);
use Test::More;

sub import_text {
    my ($text) = @_;
    unlink 'a.tally';
    return tally( 'import', spew( 'counts.csv', $text ), qw(-o a.tally) );
}

sub totals {
    my ($text) = @_;
    my $result = import_text($text);
    return $result->{err} if $result->{exit} == 1;
    return [ map { "@{$_}{qw(run event total total_is)}" } csv_rows(qw(--table totals a.tally)) ];
}

my $BANNER = "# started on Thu Feb 29 13:05:09 2024\n\n";
my $PLAIN  = <<'END';
10.66,msec,task-clock,10662669,100.00,0.921,CPUs utilized
1076,,page-faults,10662669,100.00,100.913,K/sec
123456789012,,cpu/event=0x3c,umask=0x1/,5331334,50.00,,
,,,,,0.25,stalled cycles per insn
<not counted>,,branches,0,0.00,,
<not supported>,,cycles,0,100.00,,
END
my @TOTALS = (
    '1 task-clock 10660000 estimated',
    '1 page-faults 1076 exact',
    '1 cpu/event=0x3c,umask=0x1/ 123456789012 estimated',
    '1 branches  not_counted',
    '1 cycles  not_supported'
);

sub separated { my ($by) = @_; return $PLAIN =~ s/,(?!umask)/$by/gr }

my %SAME = (
    'the plain form'            => $PLAIN,
    'a banner'                  => $BANNER . $PLAIN,
    'semicolons'                => separated(q{;}),
    'tabs'                      => separated("\t"),
    'bars'                      => separated(q{|}),
    'spaces'                    => separated(q{ }),
    'CRLF and a BOM'            => "\xef\xbb\xbf" . ( $BANNER . $PLAIN ) =~ s/\n/\r\n/gr,
    'CR alone'                  => $PLAIN                                =~ s/\n/\r/gr,
    'UTF-16'                    => "\xff\xfe" . separated("\t")          =~ s/(.)/$1\0/gsr,
    'blank and empty rows'      => $PLAIN                                =~ s/\n/\n\n,,,,,,\n/gr,
    'no final newline'          => $PLAIN                                =~ s/\n\z//r,
    'a title and a header'      => "Counts for 2024\nvalue,unit,event,time,percent\n$PLAIN",
    'the workload\'s output'    => "3,apples\nwarning: 2, or so\n$PLAIN",
    'decimal commas'            => separated(q{;}) =~ s/[.]/,/gr,
    'decimal commas under -x,'  => $PLAIN               =~ s/(\d)[.]\d{3},/$1,/gr =~ s/[.]/,/gr,
    'every cell quoted'         => $PLAIN               =~ s/([^,\n]+)/"$1"/gr,
    'every line quoted'         => $PLAIN               =~ s/(.+)/"$1"/gr,
    'trimmed zeros and padding' => ( $BANNER . $PLAIN ) =~ s/[.]00//gr =~ s/\n/,,\n/gr,
    'grouped digits'            => $PLAIN               =~ s/1076/"1,076"/r,
    'digits grouped by points'  => separated(q{;})      =~ s/[.]/,/gr =~ s/1076/1.076/r,
    'an empty first column'     => $PLAIN               =~ s/^/,/mgr,
);
is_deeply totals( $SAME{$_} ), \@TOTALS, "$_: the totals are the same" for sort keys %SAME;

my @CASES = (
    [
        'an unknown unit is not taken for ns',
        "8.25,s,task-clock,9,100.00\n",
        '1 task-clock 8.25 estimated'
    ],
    [ '-r is not exact',         "7,,faults,1.42%,90,100.00,,\n", '1 faults 7 estimated' ],
    [ '-r with decimal commas',  "7,,faults,1,42%,90,100,00,,\n", '1 faults 7 estimated' ],
    [ '-r from a spreadsheet',   "7,,faults,0.0142,90,100,,\n",   '1 faults 7 estimated' ],
    [ '-r as the manual has it', "7,,faults,90,100.00,1.42%,,\n", '1 faults 7 estimated' ],
    [ 'an exponent has rounded', "1.23457E+11,,a,90,100\n",       '1 a 123457000000 estimated' ],
    [
        'a unit has been scaled',
        "5.25,Joules,power/pkg/,9,100.00,,\n",
        '1 power/pkg/ 5.25 estimated'
    ],
    [ 'an old perf may have scaled', "7,page-faults\n", '1 page-faults 7 estimated' ],
    [
        'an old clock is in ms',
        "1.500000,,task-clock,1500000,100.00\n",
        '1 task-clock 1500000 estimated'
    ],
    [
        'a new clock is in ns', "1500000,,task-clock,1500000,100.00\n",
        '1 task-clock 1500000 exact'
    ],
    [
        'cs:u is no count',
        "0,,context-switches:u,9,100.00,,\n",
        '1 context-switches:u  not_counted'
    ],
    [
        'a breakpoint has one slash',
        "4,,mem:0x10/8:w,9,100.00,1.0,K/sec\n",
        '1 mem:0x10/8:w 4 exact'
    ],
    [ 'CPUs add up',    "CPU0,5,,a,9,100.00,,\nCPU1,6,,a,9,100.00,,\n",         '1 a 11 exact' ],
    [ 'cores add up',   "S0-D0-C0,2,5,,a,9,100.00\nS0-D0-C1,2,6,,a,9,100.00\n", '1 a 11 exact' ],
    [ 'threads add up', "x,y-10,5,,a,9,100.00\nx y-11,6,,a,9,100.00\n",         '1 a 11 exact' ],
    [
        'a CPU that was not counted leaves a lower bound',
        "CPU0,5,,a,9,100.00,,\nCPU1,<not counted>,,a,0,0.00,,\n",
        '1 a 5 at_least'
    ],
    [
        'cgroups stay apart', "5,,a,x,9,100.00\n6,,a,y,9,100.00\n", '1 a@x 5 exact',
        '1 a@y 6 exact'
    ],
    [
        'a banner starts a run',
        "${BANNER}5,,a,9,100.00\n${BANNER}6,,b,9,100.00\n",
        '1 a 5 exact', '2 b 6 exact'
    ],
    [ 'so does a repeated event', "5,,a,9,100.00\n6,,a,9,100.00\n", '1 a 5 exact', '2 a 6 exact' ],
    [
        'but only the first event',
        "5,,a,9,100.00\n6,,b,9,100.00\n7,,b,9,100.00\n",
        '1 a 5 exact', '1 b 6 exact', '1 b 7 exact'
    ],
    [
        'a line that two separators fit takes that of the row before',
        "4,,z,9,100\n${BANNER}5,,a,9,100,x-1;6;;b;9;100\n7;;c;9;100\n",
        '1 z 4 exact', '2 a 5 exact', '2 c 7 exact'
    ],
    [ 'a footer is no cut line', "5,,a,9,100.00\nSource: the lab", '1 a 5 exact' ],
    [
        'and not under a banner',
        "${BANNER}5,,a,9,100.00\n6,,a,9,100.00\n",
        '1 a 5 exact', '1 a 6 exact'
    ],
);

for my $case (@CASES) {
    my ( $name, $text, @totals ) = @{$case};
    is_deeply totals($text), \@totals, $name;
}

my $INTERVALS = <<'END';
     1.000100000,5,,a,40,100.00,,
     1.000100000,,,,,,0.25,a metric
     2.000200000,<not counted>,,a,0,100.00,,
     2.500000000,6,,a,50,100.00,,
END
is_deeply totals($INTERVALS), ['1 a 11 exact'], 'intervals add up';
is_deeply [ map { "@{$_}{qw(end_ns count)}" } csv_rows(qw(--table intervals a.tally)) ],
  [ '1000100000 5', '2000200000 0', '2500000000 6' ], 'and each is kept';
is_deeply totals("${INTERVALS}${_}11,,a,90,100.00,,\n"), ['1 a 11 exact'],
  "a summary marked '$_' is not counted again"
  for q{}, 'summary,';
is_deeply totals( $INTERVALS x 2 ), [ '1 a 11 exact', '2 a 11 exact' ],
  'time that goes back starts a run';
is_deeply totals("$INTERVALS     3.0000"), ['1 a 11 at_least'], 'a cut line leaves a lower bound';
is import_text("$INTERVALS     3.0000")->{exit}, 3, 'and the import incomplete';

my @DOUBTS = (
    [ "5,,a,9,100\n6,,a,9,100\n", qr/line 2 starts over/,          '1 a 5 exact', '2 a 6 exact' ],
    [ "# started on\n5,,a,9,100\n6,,a,9,100\n", qr/\A[^\n]*wrote/, '1 a 5 exact', '1 a 6 exact' ],
    [
        "5,,a,9,100\n6,,b,9,100\n7,,b,9,100\n",
        qr/line 3 repeats b/,
        '1 a 5 exact', '1 b 6 exact', '1 b 7 exact'
    ],
    [ "3.457E+09,,a,9,100\n", qr/exponent/, '1 a 3457000000 estimated' ],
    [
        "0.5,5,,a,9,100\n0.5,6,,b,9,100\n1.5,7,,a,9,100\n",
        qr/no row for b/,
        '1 a 12 exact', '1 b 6 at_least'
    ],
    [
        "0.5,5,,a,9,100\n1.5,6,,a,1\n2.5,7,,a,9,100\n", qr/line 2 names an event/,
        '1 a 12 at_least'
    ],
    [ "x-1,5,,a,9,100\n,-2,6,,a,9,100\n", qr/line 2 names an event/, '1 a 5 at_least' ],
);

for my $doubt (@DOUBTS) {
    my ( $text, $remark, @totals ) = @{$doubt};
    like import_text($text)->{err}, $remark, "what is in doubt is named: $remark";
    is_deeply totals($text), \@totals, 'and the totals claim no more than is known';
}

my @REFUSALS = (
    [ "0,55,,a,9,100.0\n1,66,,b,9,100.0\n", qr/line 1 .*"0,55" may be a fraction, or/ ],
    [ "5,,a,9,100.00\n#N/A,,b,9,100.00\n",  qr/line 2 \(b\).*is not a count/ ],
    [ "5,,a,9,100.00\n6,,b,9,NaN,,\n",      qr/line 2 \(b\).*"NaN" is not the percentage/ ],
    [ "0.020100001,NaN,msec,a,9,100.00\n",  qr/line 1 \(a\).*"NaN" is not a count/ ],
    [ "5;;a;9;100\n1.076;;b;9;100\n",       qr/line 2 \(b\).*"1[.]076" is ambiguous/ ],
    [ "10,5,msec,task-clock,9,100,0,,\n",   qr/line 1 .*"10,5".*dropped a zero/ ],
    [ "5,,a,9,100.00\n####,,b,9,100.00\n",  qr/line 2 \(b\).*"####" is not a count/ ],
    [ "5,,a,9,100.00\n,,b,9,100.00\n",      qr/line 2 \(b\).*"" is not a count/ ],
    [ " Performance counter stats for 'ls':\n\n   1,076      page-faults\n", qr/with -x/ ],
    [ "name,age\nsomeone,40\n",                                              qr/neither/ ],
    [ q{},                                                                   qr/empty/ ],
);

for my $refusal (@REFUSALS) {
    my ( $text, $cause ) = @{$refusal};
    like totals($text), $cause, "a refusal says $cause";
    ok !-e 'a.tally', 'and writes nothing';
}

done_testing;
