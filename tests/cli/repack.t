#!/usr/bin/env perl
# repack, and verify on what goes into it and comes out.
use strict;
use warnings;
use JSON::PP qw(decode_json);
use Recording qw(recording);
use Tally qw(tally slurp spew);
use Test::More;

# A dump without what depends on how the file is cut into chunks: IDs, segments and problems.
sub content {
    my @arguments = @_;
    my ( %entries, @content );
    for my $line ( map { decode_json($_) } split /\n/, tally( 'dump', @arguments )->{out} ) {
        next if $line->{type} =~ /segment|problem|skipped/;
        for my $key ( grep { $line->{$_} } qw(module location parent stack thread) ) {
            $line->{$key} = $entries{ $key eq 'parent' ? 'stack' : $key }{ $line->{$key} };
        }
        delete $line->{run};
        my $id = delete $line->{id};
        if ($id) { $entries{ $line->{type} }{$id} = $line }
        else     { push @content, $line }
    }
    return \@content;
}

sub lines {
    my ( $type, @arguments ) = @_;
    return grep { $_->{type} eq $type } @{ content(@arguments) };
}

sub repack { my @arguments = @_; return tally( 'repack', '--force', '-o', 'out.tally', @arguments ) }

sub steps {
    my ($step) = @_;
    my @stack = (
        { truncated => 1 },
        { function  => "f$step", return  => 1, file => 'a.c', line => $step },
        { function  => "\xff",   inlined => 1, module => "/lib/$step", build_id => 'ab' }
    );
    my %sample = ( stack => \@stack, comm => "t$step", counts => [$step], weight => $step );
    return { %sample, repeat => 7, step_ns => 1_234_567 }, { event => 2, cpu => undef },
      { checkpoint => $step * 1e8 };
}

my $rich = recording(
    'rich.tally',
    {
        labels        => { commit => 'a', os => 'x' },
        notes         => { key    => 'text' },
        chunk_rows    => 5,
        segment_bytes => 1200,
        events        => [
            { name => 'cycles',       period => 10, value => 5000 },
            { name => 'instructions', member => 1 },
            { name => 'task-clock',   freq   => 1000 }
        ],
        samples => [ map { steps($_) } 1 .. 12 ]
    },
    { exit_code => 3, labels => { commit => 'b' } }
);

subtest 'a copy holds the same' => sub {
    is repack($rich)->{exit}, 0, 'repack succeeds';
    is_deeply content('out.tally'), content($rich), 'with every sample, name, reading and note';
    cmp_ok -s 'out.tally', '<', -s $rich, 'in fewer bytes';
    my $other = recording('other.tally');
    repack( $rich, $other, '--run', '2-3' );
    is_deeply content('out.tally'), content( $rich, $other, '--run', '2-3' ), 'of the selected runs';
};

subtest 'labels can be set and removed' => sub {
    my $result = repack( $rich, qw(--label commit=z --label n=1 --remove-label os --remove-label no) );
    is_deeply [ map { $_->{labels} } lines( 'run', 'out.tally' ) ],
      [ ( [ [qw(commit z)], [qw(n 1)] ] ) x 2 ], 'on every run';
    like $result->{err}, qr/no run had the label no$/m, 'one that was never there is pointed out';
};

subtest 'times can be rounded' => sub {
    repack( $rich, qw(--time-resolution 1ms) );
    is_deeply [ map { $_->{time_ns} } lines( 'sample', 'out.tally' ) ],
      [ map { $_->{time_ns} - $_->{time_ns} % 1e6 } lines( 'sample', $rich ) ], 'down';
    like tally(qw(dump out.tally))->{err}, qr/rounded down to multiples of 1,000,000 ns/,
      'readers of times say so';
    is tally(qw(stat out.tally))->{err}, q{}, 'and others do not';
    is repack(qw(out.tally --time-resolution 1us))->{exit}, 0, 'a file can be repacked in place';
    is( ( lines( 'run', 'out.tally' ) )[0]{time_resolution_ns}, 1e6, 'and never claims finer times' );
    is repack( $rich, '--time-resolution', $_ )->{exit}, 2, "$_ is refused" for qw(1000 3us);
};

subtest 'nothing is lost to a mistake' => sub {
    spew( 'kept.tally', slurp($rich) );
    is tally( 'repack', $rich )->{exit}, 2, 'the output must be named';
    isnt tally( 'repack', $rich, qw(-o kept.tally --run 2) )->{exit}, 0, 'and must be new';
    is tally( 'repack', $rich, @{$_}, qw(-o kept.tally --force) )->{exit}, 1, "@{$_} fails"
      for [qw(--run 9)], [ spew( 'junk', 'x' x 99 ) ];
    is slurp('kept.tally'), slurp($rich), 'and what was there stays';
    is repack( $rich, qw(--comm t1) )->{exit}, 2, 'runs are copied whole or not at all';
};

subtest 'verify lists runs and segments that tile the file' => sub {
    my $result = tally( 'verify', $rich );
    is $result->{exit}, 0, 'a sound file exits with 0';
    like $result->{out}, qr/^rich\.tally: ok: 2 runs, 96 samples\n\z/m, 'with its verdict last';
    my @places = $result->{out} =~ tr/,//dr =~ /segment \d+ at byte (\d+): (\d+) bytes/g;
    cmp_ok @places / 2, '>', 3, 'there are several segments';
    my $end = 0;
    while ( my ( $offset, $length ) = splice @places, 0, 2 ) {
        $end += $length if $offset == $end;
    }
    is $end, -s $rich, 'each starts where the last one ended';
    $result = tally( qw(verify -q gone.tally), $rich );
    is $result->{exit}, 1, 'a file that cannot be read exits with 1';
    like $result->{out}, qr/\Agone\.tally: NOT VERIFIED\nrich\.tally: ok/, 'and stops no other';
};

sub check_salvage {
    my ( $bytes, $name ) = @_;
    spew( 'bad.tally', $bytes );
    my @exits = map { $_->{exit} } tally(qw(verify bad.tally)), repack('bad.tally'),
      tally(qw(verify out.tally)), tally(qw(stat out.tally));
    is "@exits", '3 3 0 3', "$name: the copy is sound, and its run stays marked";
    return is_deeply content('out.tally'), content('bad.tally'), 'with all that could be read';
}

subtest 'what survives is saved' => sub {
    my $bytes = slurp($rich);
    for my $at ( map { int( $_ / 7 * length $bytes ) } 1 .. 6 ) {
        my $flipped = $bytes;
        vec( $flipped, 8 * $at, 1 ) ^= 1;
        check_salvage( $flipped,                 "a flip at $at" );
        check_salvage( substr( $bytes, 0, $at ), "a cut at $at" );
    }
    my $headless = slurp( recording( 'one.tally', { samples => [ {} ] } ) );
    vec( $headless, 8 * 60, 1 ) ^= 1;
    check_salvage( $headless . $bytes, 'a lost description' );
};

done_testing;
