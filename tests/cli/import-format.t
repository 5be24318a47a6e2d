#!/usr/bin/env perl
# The perf.data format, through files that are made here and so have known contents.

use strict;
use warnings;
use Cwd qw(getcwd);
use PerfData;
use Tally qw(tally run csv_rows slurp spew workload);
use Test::More;

plan skip_all => 'this Perl has no 64-bit integers' if length pack( 'J', 0 ) < 8;

sub import_bytes {
    my ( $bytes, @options ) = @_;
    return tally( 'import', spew( 'in.data', $bytes ), qw(-o a.tally --force), @options );
}

sub table {
    my ( $name, @columns ) = @_;
    return [ map { "@{$_}{@columns}" } csv_rows( '--table', $name, 'a.tally' ) ];
}

# Two events with different sample types, and records that are out of order.
sub two_events {
    my @options = @_;
    my $file    = PerfData->new(
        events => [
            { name => 'first',  period => 10, flag_bits => [5] },
            { name => 'second', period => 20, more      => 0x4c00 }    # RAW, BRANCH_STACK, WEIGHT
        ],
        @options
    );
    my $tail = $file->bytes( 'L a4 Q Q3 Q', 4, 'abcd', 1, 7, 8, 9, 55 );
    $file->sample( time => 1300, ip => 0x1030, period => 10 );
    $file->mmap( time => 1000, start => 0x1000, length => 0x1000, path => '/no/such/demo' );
    $file->comm( time => 1000, name => 'before' );
    $file->sample( time => 1100, ip => 0x1010, period => 10 );
    $file->comm( time => 1250, name => 'after' );
    $file->sample( time => 1200, ip => 0x1020, period => 20, event => 1, tail => $tail );
    return $file;
}

my @COLUMNS = qw(event time_ns pid tid comm cpu period address offset);
my @SAMPLES = (
    'first 100 10 11 before 3 10 0x1010 0x10',
    'second 200 10 11 before 3 20 0x1020 0x20',
    'first 300 10 11 after 3 10 0x1030 0x30'
);

my %FORMS = (
    'a little-endian file'     => [],
    'a big-endian file'        => [ big_endian => 1 ],
    'a 32-bit big-endian file' => [ big_endian => 1, long_size => 4 ],
    'the smallest attr'        => [ attr_size  => 64 ],
    'an attr of the future'    => [ attr_size  => 512 ],
);
for my $form ( sort keys %FORMS ) {
    for my $mode (qw(file_bytes pipe_bytes)) {
        my $result = import_bytes( two_events( @{ $FORMS{$form} } )->$mode );
        is_deeply [
            $result->{exit},
            table( samples => @COLUMNS ),
            table( runs    => qw(host command) )
          ],
          [ 0, \@SAMPLES, ['made-up perf record'] ], "$form gives its samples and facts ($mode)";
    }
}

for my $type ( 81, 83 ) {
    my $file = two_events();
    $file->compress( $type, 37 );
    import_bytes( $file->file_bytes );
    is_deeply table( samples => @COLUMNS ), \@SAMPLES,
      "records run across compressed records of type $type";
}

subtest 'what is not kept is named' => sub {
    my $file = two_events();
    $file->add( 71, 0, $file->bytes( 'Q5', 16, 0, 0, 0, 0 ) );
    $file->{data} .= "\xff" x 16;
    $file->add( 200, 0, 'whatever' );
    my $result = import_bytes( $file->file_bytes );
    is $result->{exit}, 0, 'the import is whole';
    like $result->{err}, $_, "the message has $_"
      for qr/branch stacks of 1 sample/, qr/raw payloads of 1 sample/, qr/1 AUX trace record/,
      qr/1 unknown record/;
    like tally(qw(dump a.tally))->{out}, qr/branch stacks of 1 sample/, 'so have the notes';
    is_deeply table( samples => 'weight' ), [ q{}, 55, q{} ], 'the weight behind them is found';
};

subtest 'a record that is later than its round allows is still put in order' => sub {
    my $file = PerfData->new( events => [ { name => 'e' } ] );
    for my $time ( 20, 30, 40, 50, 10 ) {
        $file->sample( time => $time, ip => $time );
        $file->end_round;
    }
    import_bytes( $file->file_bytes );
    is_deeply table( samples => 'time_ns' ), [ 0, 10, 20, 30, 40 ], 'the times ascend';
};

subtest 'losses are counted once' => sub {
    for my $case (
        [ 0x10, 0,  9,     'perf\'s closing sum replaces LOST' ],
        [ 0,    30, 7 + 9, 'the kernel\'s LOST_SAMPLES add to LOST' ]
      )
    {
        my ( $read_format, $time, $lost, $name ) = @{$case};
        my $file = PerfData->new( events => [ { name => 'e', read_format => $read_format } ] );
        $file->sample( time => 10, ip => 1 );
        $file->lost( time => 20, count => 7 );
        $file->throttle( time => 25 );
        $file->lost_samples( time => $time, count => 9 );
        import_bytes( $file->file_bytes );
        is_deeply table( totals => qw(lost_samples throttles) ), ["$lost 1"], $name;
    }
};

subtest 'group values become increments and lower bounds' => sub {
    my %read = ( more => 0x10, read_format => 0xc );
    my $file = PerfData->new(
        big_endian => 1,
        events     => [ { name => 'a', period => 10, %read }, { name => 'b', period => 0, %read } ]
    );
    for my $values ( [ 10, 3 ], [ 20, 8 ] ) {
        my $tail = $file->bytes( 'Q5', 2, $values->[0], 100, $values->[1], 101 );
        $file->sample( time => $values->[0], ip => 1, period => 10, tail => $tail );
    }
    import_bytes( $file->file_bytes );
    is_deeply table( samples => 'count.b' ), [ 3, 5 ], 'each sample has its member\'s increment';
    is_deeply table( totals => qw(total total_is) ), [ '20 at_least', '8 at_least' ],
      'the totals are the last values, and not exact';
};

subtest 'off-CPU samples show nothing that perf made up' => sub {
    my %event = ( name => 'offcpu-time', config => 10 );
    my $last  = ~0 << 32;
    for my $more ( 0x20, 0x400 ) {    # a CALLCHAIN of their own, or all in a RAW payload
        my $file  = PerfData->new( events => [ +{ %event, more => $more } ] );
        my $chain = $file->bytes( 'Q4', 3, -512, 0x1010, 0x1020 );
        my %sample =
          $more == 0x20
          ? ( ip => 0x1010, period => 5000, tail => $chain )
          : ( ip => 1, tail => $file->bytes( 'L L L Q a* x12', 60, 10, 11, 5000, $chain ) );
        $file->mmap( time => 100, start => 0x1000, length => 0x1000, path => '/no/such/demo' );
        $file->sample( time => $_, %sample ) for 150, $last;
        is import_bytes( $file->file_bytes )->{exit}, 0, 'the import is whole';
        is_deeply table( samples => qw(time_ns cpu tid period offset) ),
          [ '50  11 5000 0x10', '  11 5000 0x10' ], 'a sum has no time, and no sample has a CPU';
        is_deeply table( intervals => 'end_ns' ), [50], 'the run ends at its last real time';
        is_deeply table( totals    => qw(sampled unit) ), ['10000 ns'], 'the periods are times';
    }
};

subtest 'names stay right across more files than can be open or remembered' => sub {
    my $file  = PerfData->new( events => [ { name => 'e' } ] );
    my @turns = ( 1 .. 1100, 1 .. 1100 );
    symlink workload('idle'), "lib$_" for 1 .. 1100;
    for my $time ( 1 .. @turns ) {
        my $path = getcwd . "/lib$turns[ $time - 1 ]";
        $file->mmap( time => $time, start => 0x1000, length => 0x1000, path => $path );
        $file->sample( time => $time, ip => 0x1010 );
    }
    import_bytes( $file->file_bytes, '--trust-paths' );
    is_deeply [ map { /(\d+)\z/ } @{ table( samples => 'module' ) } ], \@turns,
      'each sample is in the file that was mapped last';
};

subtest 'every part of a folder is read, whatever its number' => sub {
    mkdir 'folder';
    spew( 'folder/data', two_events()->file_bytes );
    spew( "folder/data.$_", two_events()->{data} ) for 0, 2, 'old';
    tally(qw(import folder -o a.tally --force));
    is_deeply table( totals => 'samples' ), [ 6, 3 ], 'there are the samples of three files';
};

my $newer = PerfData->new( events => [ { name => 'e', more => 0x10, read_format => 1 << 9 } ] );
like import_bytes( $newer->file_bytes )->{err}, qr/newer than this release/,
  'samples whose layout cannot be known are refused';

subtest 'a cut file keeps every whole record' => sub {
    my $file = PerfData->new( events => [ { name => 'named', flag_bits => [5] } ] );
    $file->sample( time => $_, ip => $_ ) for 1 .. 5;
    my ( $bytes, $start, $size ) = ( $file->file_bytes, $file->data_offset, 56 );
    for my $kept ( 0, 3, $size, 3 * $size - 1, 5 * $size, 5 * $size + 70 ) {
        my $whole  = $kept > 5 * $size ? 5 : int $kept / $size;
        my $result = import_bytes( substr $bytes, 0, $start + $kept );
        is_deeply [
            $result->{exit},
            table( totals => qw(event samples) ),
            table( runs   => 'status' )
          ],
          [ 3, ["page-faults:u $whole"], ['incomplete'] ], "$kept bytes of records give $whole";
    }
    is import_bytes( substr $file->pipe_bytes, 0, -1 )->{exit}, 3, 'a cut pipe is incomplete too';
    is import_bytes( substr $bytes, 0, $_ )->{exit}, 1, "$_ bytes are too few to describe an event"
      for 8, 50, $start - 1;

    substr $bytes, $start + 2 * $size, 8, "\0" x 8;
    my $result = import_bytes($bytes);
    is_deeply [ $result->{exit}, table( totals => 'samples' ), table( runs => 'status' ) ],
      [ 3, [2], ['damaged'] ], 'the records before damage are kept';
    like $result->{err}, qr/damaged at byte @{[ $start + 2 * $size ]}\b/, 'and it is located';
};

subtest 'the command guards its files' => sub {
    my $bytes = two_events()->file_bytes;
    import_bytes( $bytes, qw(--label k=1) );
    is tally(qw(import in.data -o a.tally))->{exit}, 1, 'an existing output is refused';
    run( 'sh', '-c', 'cat in.data | tally import - -o a.tally --append --label k=2' );
    is_deeply table( runs => qw(label.k host) ), [ '1 made-up', '2 made-up' ],
      'a file from a pipe is appended with its label and its features';

    my $archive = slurp('a.tally');
    is tally( qw(import in.data), spew( 'junk', "\0\1" ), qw(-o a.tally --append) )->{exit}, 1,
      'one bad input fails the command';
    ok slurp('a.tally') eq $archive, 'and leaves the archive as it was';
    like tally(qw(import a.tally -o b.tally))->{err}, qr/tally recording already/,
      'a recording is recognised';
    is tally(qw(import in.data -o in.data --force))->{exit}, 2, 'the input cannot be the output';
    ok slurp('in.data') eq $bytes, 'and is unchanged';
};

done_testing;
