# The recorder that `make static` builds.
use strict;
use warnings;
use Binaries   qw(build_frameless can_build need_programs);
use File::Copy qw(cp);
use File::Path qw(make_path);
use Recorder   qw(why_not_recording);
use Stacks     qw(samples_like stacks_of);
use Tally      qw(build_path output_of run);
use Test::More;

my $recorder = build_path('static/tally-record');
plan skip_all => 'not built: it needs static libraries, and no sanitizer' if !-x $recorder;
need_programs('readelf');

unlike output_of( 'readelf', '-ld', $recorder ), qr/INTERP|NEEDED/, 'it needs no loader or library';

SKIP: {
    my $refusal = why_not_recording('task-clock');
    skip $refusal,                         2 if $refusal;
    skip 'cannot build a static workload', 2 if !can_build( 'cc', '-static' );
    make_path('bare');
    cp( $recorder, 'bare/recorder' );
    build_frameless( 'bare/job', 'cc', '-static' );
    skip 'chroot is not permitted', 2 if run(qw(chroot bare /job calls 0))->{exit};

    my $ran = run( qw(chroot bare /recorder -e task-clock:u -F 999 --call-graph dwarf --lines),
        qw(-o /a.tally /job calls 150) );
    is $ran->{exit}, 0, 'it records in a root that holds nothing else' or diag $ran->{err};
    ok samples_like(
        stacks_of('bare/a.tally'),
        qr/;main;outer;aligned;middle;leaf_work;stir_\[i\]$/
      ),
      'with names, callers and inline frames';
}

done_testing;
