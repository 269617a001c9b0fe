"""English words that carry grammar and no topic."""

ENGLISH = """
a an the this that these those each every either neither some any no none all both few many much
more most less least several such other others another own same enough

i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones who whom whose which
what whoever whatever whichever anybody anyone anything everybody everyone everything nobody
nothing somebody someone something

about above across after against along amid among amongst around as at before behind below beneath
beside besides between beyond by despite down during except for from in inside into near of off on
onto out outside over per since than through throughout till to toward towards under unless unlike
until up upon versus via with within without

and or nor but so yet if because although though while whereas whether when whenever where wherever
why how then thus hence therefore however moreover furthermore nevertheless otherwise instead
meanwhile hereby herein thereby therein thereof whereby wherein

am is are was were be been being have has had having do does did doing done can cannot could may
might must shall should will would ought get gets got getting let become becomes became seem seems
seemed

aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't needn't shan't
shouldn't wasn't weren't won't wouldn't i'd i'll i'm i've we'd we'll we're we've you'd you'll you're
you've he'd he'll she'd she'll it'd it'll they'd they'll they're they've that'll who'd who'll

not yes also again ago almost already always anyway anywhere away else elsewhere even ever
everywhere further here indeed just maybe merely mostly never now nowhere often once only perhaps
quite rather really sometimes somewhat somewhere soon still there together too very well

eg ie etc et al vs
"""
