#!/usr/bin/env perl
# Runs the recipes of the README and the manual, each in a folder of its own, and checks what the
# text says of them. tests/pmu/manual.t runs those that need hardware counters.
use strict;
use warnings;
use Binaries   qw(need_programs);
use Carp       qw(croak);
use File::Copy qw(cp);
use File::Temp qw(tempdir);
use List::Util qw(sum);
use Manual     qw(needs_pmu recipes_in went_as_shown);
use Recorder
  qw(finish recorded start totals_of unprivileged why_not_recording why_not_unprivileged);
use Recording qw(recording);
use Tally     qw(csv_rows have_program helper output_of run slurp source_path spew tally workload);
use Test::More;

my %recipes = map { recipes_in($_) } qw(README.md tools/README.md);
my $refusal = why_not_recording();

sub stand_in {
    my ( $path, $name ) = @_;
    cp( workload($name), $path ) or croak "cannot copy $name: $!";
    return;
}

sub script {
    my ( $path, $text ) = @_;
    mkdir $path =~ s{/[^/]*$}{}r;
    return chmod oct 755, spew( $path, "#!/bin/sh\n$text\n" );
}

# Runs steps, of which those that match a pattern in %exits end with that code. Gives their outputs.
sub follow {
    my ( $steps, %exits ) = @_;
    my @outputs;
    for my $step ( @{$steps} ) {
        my ($exit) = map { $exits{$_} } grep { $step->{command} =~ $_ } keys %exits;
        my $result = run( qw(sh -ec), $step->{command} );
        went_as_shown( $step, $result, $exit );
        push @outputs, $result->{out};
    }
    return @outputs;
}

sub recipe {
    my ( $heading, $check ) = @_;
    my $steps = delete $recipes{$heading} // croak "there is no recipe '$heading'";
    my $here  = tempdir( 'tally-recipe-XXXXXX', TMPDIR => 1, CLEANUP => 1 );
    chdir $here or croak "cannot enter $here: $!";
    local $ENV{PATH} = "$here/bin:$ENV{PATH}";
    stand_in( app    => 'demo' );
    stand_in( server => 'frameless' );
    return subtest $heading => $check, $steps;
}

sub recording_recipe {
    my ( $heading, $check ) = @_;
    return recipe $heading => sub { $refusal ? plan skip_all => $refusal : $check->(@_) };
}

sub status_of {
    my ($file) = @_;
    return [ map { $_->{status} } csv_rows( qw(--table runs), $file ) ];
}

recording_recipe tally => sub {
    my ($steps) = @_;
    mkdir 'bin';
    stand_in( 'bin/demo' => 'demo' );

    # Whether a sample falls between the workers is chance.
    $steps->[-1]{shown} = $steps->[-1]{shown} =~ s/^.*run_worker.*\n//mr =~ s/\n/\n...\n/gr;
    my $folded = ( follow($steps) )[-1];
    my $ledger = totals_of( 'demo.tally', 'page-faults' );
    is sum( $folded =~ / (\d+)$/mg ), $ledger->{total}, 'the stacks and the gaps make the total';
    cmp_ok $ledger->{unsampled}, '>=', 40 * 25, 'much of what the workers did went unseen';
};

recording_recipe 'Record there, read here' => sub {
    script( 'bin/ssh',   'shift; cd there && exec sh -c "$*"' );
    script( 'there/app', 'echo output of the program; exec ../app' );
    like( ( follow(@_) )[-1], qr/ load_table$/m, 'the report has the names' );
};

recording_recipe 'Attach to a running process' => sub {
    my $pid = start( server => workload('spin'), 200_000 );
    spew( 'server.pid', "$pid\n" );
    like( ( follow(@_) )[-1], qr/ \Q$pid\E\b/, 'the report has its thread' );
    ok kill( 'TERM', $pid ), 'it runs on afterwards';
    finish($pid);
};

recording_recipe 'Get whole stacks and source lines' => sub {
    my ($steps) = @_;
    plan skip_all => 'only x86-64 and arm64 are unwound'
      if output_of(qw(uname -m)) !~ /^(?:x86_64|aarch64)$/;
    follow($steps);
    like output_of(qw(tally folded)), qr/;main;outer;aligned;middle;leaf_work;stir /,
      'the stack is whole, with the inlined function in a frame of its own';
};

recording_recipe 'Name a stripped program' => sub {
    need_programs(qw(objcopy strip));
    output_of( qw(sh -ec), 'mkdir debug; objcopy --only-keep-debug server debug/x; strip server' );
    follow(@_);
    unlike output_of(qw(tally folded stripped.tally)), qr/leaf_work/, 'the recording has no names';
    like output_of(qw(tally folded named.tally)),      qr/leaf_work/, 'until they are added';
};

recipe 'Permissions and containers' => sub {
    my ( $as_user, $in_container ) = @{ shift() };
  SKIP: {
        my $why_not = why_not_unprivileged();
        skip $why_not, 1 if $why_not;
        my @command = ( qw(sh -ec), "PATH=.; $as_user->{command}", qw(./tally ./tally-record) );
        went_as_shown( $as_user, unprivileged(@command) );
    }
  SKIP: {
        my @container = ( helper('sandbox'), 'forbid' );
        skip 'seccomp filters do not work here', 1 if run( @container, 'true' )->{exit};
        went_as_shown( $in_container, run( @container, qw(sh -ec), $in_container->{command} ) );
    }
};

recording_recipe 'Can I trust the percentages?' => sub { follow(@_) };

recording_recipe 'Look at it' => sub {
    follow(@_);
    like slurp($_), qr/load_table/, "$_ has the functions" for qw(report.html flame.svg stacks.txt);
    like output_of(qw(gzip -dc profile.pb.gz)), qr/load_table/, 'and so has the profile';
};

recording_recipe 'Export to a spreadsheet' => sub {
    follow(@_);
    like slurp('functions.csv'), qr/\A\xef\xbb\xbfrun,.*\r\n/, 'Excel gets its mark and line ends';
    like slurp('samples-001.csv'), qr/;main;load_table$/m,     'the first part has the stacks';
};

recipe 'Load samples in a notebook' => sub {

    # The python3 that comes first on PATH may not see the system's packages.
    my ($python) = grep { !run( $_, '-c', 'import pandas' )->{exit} } qw(python3 /usr/bin/python3);
    plan skip_all => 'pandas is not installed' if !$python;
    script( 'bin/python3', qq{exec $python "\$@"} ) if $python ne 'python3';
    local $ENV{PYTHONPATH} = source_path('spec/reader');
    my @samples = ( { stack => ['light'], repeat => 2 }, { stack => ['heavy'], repeat => 5 } );
    recording( 'run.tally', { samples => \@samples } );
    like( ( follow(@_) )[0], qr/heavy +5\n +light +2\n/, 'it lists the functions by weight' );
};

recipe 'Plot a trend with SQL' => sub {
    my ( $load, $plot ) = @{ shift() };
    need_programs('sqlite3');
    my $run = sub {
        my ( $commit, $day, $faults, %more ) = @_;
        return {
            labels     => { commit => $commit },
            started_ns => ( 1_700_000_000 + 86_400 * $day ) . '0' x 9,
            events     =>
              [ { name => 'task-clock', value => 5 }, { name => 'page-faults', value => $faults } ],
            %more
        };
    };
    mkdir 'runs';
    recording(
        'runs/a.tally',
        $run->( '1234e56', 2, 2000 ),
        $run->( '1234e56', 2, 3, exit_code => 1 )
    );
    recording( 'runs/b.tally', $run->( 'f00d', 1, 900 ), $run->( 'f00d', 1, 1100 ) );
    like(
        ( follow( [$load] ) )[0],
        qr/^f00d +2 +1000\.0 +#{20} *\n1234e56 +1 +2000\.0 +#{40} *$/m,
        'it charts the complete runs of each commit, oldest first'
    );
    is slurp('trend.tsv'), "f00d\t2\t1000.0\t900\t1100\n1234e56\t1\t2000.0\t2000\t2000\n",
      'and saves their ranges';
  SKIP: {
        skip 'gnuplot is not installed', 2 if !have_program('gnuplot');
        follow( [$plot] );
        like slurp('trend.svg'), qr/>f00d<.*>1234e56</s, 'which gnuplot draws';
    }
};

recording_recipe 'Archive and gate benchmarks' => sub {
    stand_in( pages => 'pages' );
    script( 'old/bench', 'exec ./pages 4000 2000' );
    script( 'new/bench', 'exec ./pages 4000 3000' );
    my ($functions) = grep { /touch_second/ } follow( @_, 'fail-above' => 4 );
    like $functions, qr/^ *2,000 +3,000 +[+]50[.]0% .* touch_second$/m, 'the cause is found';
    like slurp('comment.md'), qr/^[|].*page.*increased/m, 'the comment has the verdict';
    is_deeply status_of('archive.tally'), [ ('complete') x 20 ], 'the archive has every run';
};

recipe q{Bring in perf's files} => sub {
    need_programs('perf');
    plan skip_all => 'perf cannot record here'
      if run( qw(perf record -N --no-bpf-event -e page-faults -c 1), workload('pages') )->{exit};
    output_of( 'perf', 'stat', '-x,', qw(-e page-faults -o counts.csv), workload('pages') );
    my ($steps) = @_;
    $_->{shown} =~ s/page-faults/page-faults:u/
      for slurp('counts.csv') =~ /faults:u/ ? @{$steps} : ();
    follow($steps);
    is_deeply [ map { "$_->{'label.version'} $_->{total_is}" }
          csv_rows(qw(--table totals history.tally)) ],
      [ '1.2 at_least', '1.3 exact' ], 'both files are runs of one archive';
};

recipe 'Rescue a damaged file' => sub {
    my $run = { samples => [ { repeat => 100 } ] };
    spew( 'cut.tally', substr slurp( recording( 'runs.tally', ($run) x 3 ) ), 0, -10 );
    follow( @_, 'verify|saved' => 3 );
    is tally(qw(verify saved.tally))->{exit}, 0, 'the saved file is sound';
    is tally(qw(stat saved.tally))->{exit},   3, 'but readers still say that a run is incomplete';
    is_deeply status_of('whole.tally'), [qw(complete complete)], 'unless it is left out';
};

recording_recipe 'What a recording reveals' => sub {
    local $ENV{SECRET} = 'in-the-environment';
    recorded( 'recording.tally', qw(-e page-faults -c 1 ./app in-an-argument) );
    my ($info) = follow(@_);
    like $info,                       qr/in-an-argument/,     'info shows the arguments';
    unlike output_of(qw(tally dump)), qr/in-the-environment/, 'the environment is not stored';
    unlike slurp('shareable.txt'), qr{in-an-argument|/}, 'folded stacks have no argument or path';
    is( ( stat 'recording.tally' )[2] & oct 777, oct 600, 'only the owner may read the recording' );
};

for my $heading ( sort keys %recipes ) {
  SKIP: {
        skip "'$heading' needs a PMU: make test-pmu runs it", 1 if needs_pmu( $recipes{$heading} );
        fail "the recipe '$heading' has a test";
    }
}

done_testing;
