"""Lists the words in which a ticket may describe its goods and still be refunded without a person.

`descriptions.py` accepts a clause such as "the lid is cracked" only if it knows every word. The
accepted words leave out, on purpose, people, pets, parts of the body, hazards, money, conditions
and sending things. So an accepted clause can say little except what state a thing is in.

Three lists work the other way, and send a ticket to a person: `HAZARDS`, `RISKY_GOODS` and
`SAFETY_GOODS`. To have more tickets refunded automatically, add the names of what you sell to
`GOODS`.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Goods, their parts and packaging, and the words that go before their names.
GOODS = _words("""
    aa aaa ac accessory acrylic actual ad adapter adjustable advent advert air airer airpod alarm
    album almond aluminium aluminum amplifier anklet app appliance apron aquarium area armchair
    armrest art attachment audio automatic aux axle backlight backpack badminton bag baking ball
    balloon balm bamboo band bandana bangle banner bar barcode barrel base baseball basil basin
    basket basketball bass bat bath bathing bathmat bathrobe bathroom bathtub battery bauble beach
    bead beaker beam bean beanbag beanie bear beard bed bedding bedroom bedsheet bedside bedspread
    beer beige bell belt bench bento beret bezel bib bicycle big bike bikini billfold bin binder
    binding binoculars birdbath birdhouse birthday biscuit bit black blackout blade blanket blazer
    blender blind block blouse blue bluetooth board boat bodysuit bolster bolt bonsai book bookcase
    bookend booklet bookmark bookshelf boot bootie bottle bottom bouquet bowl box bra brace bracelet
    bracket branch brand brass bread brick briefcase bright bristle bronze brooch broom brown brush
    bubble bucket buckle bud bulb bundle bunny bunting burgundy bust butter button cabin cabinet
    cable cactus caddy cafetiere cake calculator calendar caliper camera camping candle candlestick
    candy canister canvas cap capo car carabiner carafe caramel carbon cardboard cardholder cardi
    cardigan carrier carry-on cart carton cartridge case cashmere casing casserole cast catch cd
    cedar ceiling center centre ceramic cereal chain chainring chair chalk chamber champagne channel
    chapter charcoal charger charging charm chart cheap checked cheese chef chess chew chiffon chime
    china chisel chocolate chopping chopstick christmas chrome chunky clamp clasp clay cleaner
    cleanser clear clip clipboard clipper clock clog cloth clothes clothesline clutch cm coaster
    coat coathanger coating cocktail cocoa coffee coil colander cold collapsible collar cologne
    color coloring colour colouring comb comforter comic compartment compass compost computer
    concrete conditioner connector console container contents controller cookbook cooker cookie
    cooking cookware cool cooler cooling copper copy coral cord cordless cork corkboard corkscrew
    corner costume cotton counter countertop cover cracker craft crate crayon cream creamer crochet
    crock crossbody crown crystal cube cuff cufflink cup cupcake curler cursor curtain cushion cute
    cutlery cutter cutting cyan cycle cycling dark dart dartboard dashcam date daypack dc decaf
    decal decanter deck decoration decorative deep delivery denim deodorant depth description design
    desk desktop detector device dial diaper diary dice different diffuser digital dimension dining
    dinner dinnerplate dinnerware dinosaur dish dispenser display dock doll dongle door doorbell
    doorknob doormat dough dowel drawer drawstring dress dresser drill drinking dripper drive drone
    drum drumstick drybag dryer duffel duffle dumbbell dungarees duster dustpan duvet dvd earbud
    earcup earmuff earphone earpiece earplug earring easel edge edition elastic electric element
    embroidery enamel enamelled enamelware end entire envelope eraser espresso ethernet extender
    extra eyelet eyeliner eyeshadow fabric fairy fan faucet faux feather feeder felt fern fiber
    fibre fig figure figurine filling filter fin finish firm firmware fitness fitted flag flannel
    flap flash flashlight flask flavor flavour fleece flip floor flop floral floss flour flower
    flute foam focus foldable folder folding football fork foundation fountain fragrance frame
    framed french fresh fridge frisbee front frother fruit fryer frying fudge funnel furniture
    gadget game gaming gap garden gardening garland garlic gasket gauge gear gel gem genuine gift
    gimbal glasses glassware glaze glazed glitter globe glossy glove glue gnome goblet goggles gold
    golf goods gouache gown grain gram granite granola graphic grater gravy gray green greeting grey
    griddle grill grinder grip grommet grooming ground groundsheet guide guitar guyline gym hair
    hairbrush hairdryer hammer hammock hamper hand-painted handbag handheld handle hanger hanging
    hard hardware harmonica harness hat hdmi headband headlamp headphone headset heater heating
    heavy hedge height helmet hem hemline herb high highlighter hiking hinge hob hoe holder holiday
    honey hood hoodie hook hoop hose housing hub huge humidifier hutch hydration ice image immersion
    incense inch indicator infuser ink inner inside insole instruction insulated interior iron
    ironing item ivory jack jacket jam jar jeans jersey jewellery jewelry jigsaw jogger journal
    joystick jug juicer jump jumper jumpsuit jute kalimba kennel kettle kettlebell key keyboard
    keycap keychain keyring kg khaki kibble kickstand king kit kitchen kite knife knit knitted
    knitting knob l label lace ladle laminate lamp lampshade lantern lanyard laptop large latch
    laundry lavender lawn layer lb leaf leaflet leash leather leaves led left legging lego lemon
    length lens letter lettering level lever lid light lightbulb lighter lightning lightweight lilac
    lily line linen lining lipstick liquid listing liter litre litter little living loaf loafer lock
    locket logo long loofah loom lotion loud low lp lps luggage lump lunch lunchbox m machine
    magazine magenta magnet mailer mailing main maker makeup mallet mandoline manual map maple
    marble marker maroon mascara masher mask mason massage mat material matte mattress mdf
    measurement measuring mechanical mechanism medium melamine memory mesh messenger metal meter
    metronome mic microphone middle milk mill mini mint mirror mitt mitten mixer mixing ml mm
    moccasin model modem moisturiser moisturizer moka monitor mono mop mortar motor mount mouse
    mousepad mousse mouthpiece mudguard muffin mug mugs multipack music mustard napkin nappy narrow
    navy necklace needle new nib nice night nightlight nightstand non-stick nonstick notebook
    notecard notepad novel nozzle number nut nylon oak office oil olive onesie online opener optical
    orange orchid order organiser organizer original ornament orthopedic ottoman outer outlet
    outside oven overalls oversized oz pack package packaging packet pad padded padding paddle
    padlock page paint painting pair pajama pale palette pan panel pannier pants paper paperback
    paperclip parcel part party pasta pastel patch pattern patterned pc pearl pedal peeler peg
    pelmet pen pencil pendant pepper perch perfume pestle petal petite pewter phone photo photograph
    pick pickling picnic picture pie piece pigment pillow pillowcase pillowcases pin pine pink pint
    pitcher pixel pizza placemat plaid plain plane plank planner plant planter plastic plate plating
    platter player playing playmat playset pliers plug plush plushie plywood pocket pole polish polo
    polyester poncho popcorn porcelain port portable postcard poster pot pottery pouch pour-over
    pourer powder power present preserving press pressure print printed printer product projector
    prong propeller protector pruner pruning pull puller pulley pump purchase purifier purple purse
    puzzle pyjama quality queen quiet quilt quilted quilting race rack racket radio rail rain
    raincoat rake ramekin rattan rattle rayon razor rc reader reading real rechargeable record
    recorder red refill regular remote reservoir resin resistance reusable rhinestone ribbon rice
    ricer right rim ring rivet robe robot rod roller rolling roman romper roof room roomy root rope
    rose round router rubber rucksack rug ruler runner running s saddle salad salt sand sandal
    sandalwood sander sandwich satchel satin sauce saucepan saucer saw scale scarf scent scented
    school scissors scoop scooter scratcher screen screw screwdriver scroll scrub scrunchie
    sculpture sd seagrass seal seam secateurs section seed seedling segment selection sensor sequel
    serum serving set setting sewing shade shaft shaker sham shampoo shape sharpener shaver shawl
    shears sheer sheet shelf shelves shelving shipment shirt shoe shopping short shorts shot shovel
    shower showerhead shutter shuttlecock side sieve sign signal silicone silk silver similar single
    sink sippy site size skateboard sketch sketchbook skewer skillet skipping skirt slat slate sleep
    sleeping sleeve slim slime sling slipper slot slow small smart smartwatch smoothie sneaker
    snorkel snow snug soap soccer sock socket soft soil solar sole sound soundbar space spacebar
    spade spandex spare spatula speaker spec specification spice spinner sponge spoon spoonful sport
    spot spotted spout spray sprayer spring sprinkler square squeegee stainless stalk stamp stand
    standard standing stapler stationery statue steamer steel stem stemless stencil step stereo
    stick sticker stiff stitching stocking stone stoneware stool storage stove straightener strainer
    strap straw string strip striped strong stud stuffing style stylus succulent suede sugar suit
    suitcase sunglasses sunscreen surf surface swaddle sweater sweatpants sweatshirt swim swimming
    swimsuit swimwear switch syrup t-shirt tab table tablecloth tablet tag tall tan tank tap tape
    tapestry tarp tart tea teacup teal tealight teapot teaspoon teddy tee teether television tennis
    tent terracotta terrarium text textbook thermometer thermos thick thin thing thinner thread
    throw thumbstick tie tight tights tile timer tin tinsel tiny tip tire tissue titanium toaster
    toastie toilet tomato toner tongs tool toothbrush top topper torch tote touchpad touchscreen
    towel toy track tracker trackpad tracksuit train trainer trash travel tray treat treble trellis
    trigger trimmer tripod trivet trolley troubleshooting trough trousers trowel truck truffle
    trunks tshirt tub tube tulip tumbler tumblers tune tuner turntable turquoise tv tweezers twin
    tyre ukulele umbrella unicorn unisex unit usable usb usb-c utensil vacuum valance valve vanilla
    varnish vase velcro velvet veneer venetian version vest video vinyl violet viscose vise visor
    voile volt volume votive waffle waistband wall wallet wallpaper walnut wardrobe warmer wash
    washer watch water watercolor watercolour watering waterproof watt wax weak webcam website weed
    weekender weight weighted weights wellies wetsuit wheel whisk whisky white whiteboard whole wick
    wicker wide width wifi wind windchime window wine winter wipes wire wired wireless wok wood
    wooden wool woven wrap wrapper wrapping wreath wrench wristband xl xs xxl yarn yellow yoga
    zester zinc zip zipper zoom
""")

# Ordinary things that can be wrong with goods.
FAULTS = _words("""
    backward backwards baggy bald banged bashed battered beaten bent bigger blank bleached blemish
    blinking blotchy blurry bowed break brittle broke broken bubbled buckled busted cheaper chip
    chipped chipping clogged cloudy clumped clumpy crack cracked cracking crackly crash crashing
    crease creased crooked crumbled crumbling crumbly crumpled crushed cutout damage damaged damp
    darker dead defect defective defectively deflate deflated deflating deformed dent dented
    detached die died dim ding dinged dinted dirty discolored discoloured disconnect disconnecting
    distort distorted dried dried-out drift drifting drip dripped dripping dropout dud dull dusty
    dying empty error faded fading fail failed failing failure faint fault faulty firmer flaking
    flat flattened flaw flawed flimsy fogged foggy freeze frozen gape gaping glitchy gouge gouged
    grainy greasy grinding gritty grubby hairline hardened harder heavier hole holey hum humming
    inaccurate incomplete incorrect instead inverted issue jammed jamming kinked knotted lag lagging
    larger lighter longer loose looser lopsided lumpy mangled mark marked mashed matted misaligned
    miscut mislabeled mislabelled mismatched misprint misprinted misshapen muffled musty narrower
    nick nicked off-center off-centre oily peeled peeling pilled pilling problem puncture punctured
    ragged rattle rattling reboot rebooting rip ripped ripping rock rocking rough ruined runny rust
    rusted rusty sag sagging scrape scraped scratch scratched scratchy scuff scuffed see-through
    seized separated sheared shed shedding shorter shrank shredded shrunk skimpy skip slip slipping
    smaller smashed smudge smudged snag snagged snap snapped soaked softer soggy spilled spilt split
    splitting squashed squeak squeaking squeaky squeezed squished stain stained stale stall static
    sticking sticky stiffened streak streaky stripped stuck stutter stuttering tacky tangled
    tarnished tattered tatty tear tearing thinner threadbare tighter tinny tore torn transparent
    twisted uncomfortable uneven unfinished unglazed unglued unpainted unplayable unraveled
    unraveling unravelled unravelling unreadable unresponsive unstitched unusable unwearable
    unwrapped upside upside-down useless warped watery wavy wet whine whining wider wilted withered
    wobble wobbling wobbly wonky wrinkled wrong yellowed
""")

# Each can describe a danger, so none is an ordinary reason, even where another list has it.
HAZARDS = _words("""
    acid acrid blast blaze bleeding blew blister blown bulge bulged bulging burn burned burning
    burnt burst bursting buzz buzzed buzzing charred chemical choking collapsed contaminated
    corroded corrosion crackle crackled crackling dangerous expired exploded exploding explosion
    exposed fire flame flaming flash flashed flashing flicker flickered flickering fray frayed
    fraying fume gas gash glowed glowing hazard hazardous hiss hissed hissing hot infested jagged
    leak leaked leaking leaky live melted melting mold moldy mould mouldy overheated overheating
    poisonous popped pops rancid rotten scalding scorched seep seeped seeping shard sharp shatter
    shattered shock shorted smell smelled smelling smelly smelt smoke smoking smoldering smouldering
    spark sparked sparking splinter splintered stank stink swelled swollen topple toppled toxic
    unsafe unsealed
""")

# Damage to these goods can be a danger, however mildly it is put. Saying only that one of them does
# not work is still an ordinary reason.
RISKY_GOODS = _words("""
    adapter battery blade bleach cable charger cleaner cooker cord electric element fryer fuse
    heater hob knife lithium outlet oven plug powerbank pressure prong socket stove toaster wire
    wiring
""")

# These hold nothing that harms, so it is ordinary that one leaks.
VESSELS = _words("""
    bottle bowl bucket cafetiere carafe cup dish flask glasses hose jar jug lunchbox mug pitcher
    planter plate pot teacup teapot tent thermos tumbler vase
""")

# Someone's safety depends on these, so no fault in them is ordinary.
SAFETY_GOODS = _words("airbag alarm brake detector harness helmet ladder")

# What goods do. After "not", each is a fault.
FUNCTIONS = _words("""
    absorb adjust advertise align appear arrive assemble attach bake balance beep begin bend blend
    blink block blow boil boot brew buckle carry charge check chill chime chop clamp clean click
    clip close come connect contain cook cool count cover cut deliver describe detect diffuse
    dispense display drain drill drive dry expect extend fall fasten feel filter find fit flash flex
    flow fly fold follow freeze froth function get glide glow go grate grind grip hang heat hide
    hold hover include inflate label latch lather let level lie light line list load lock look
    loosen lose make match measure mist move notice open pair peel pick picture play pop pour power
    press print pull pump push reach read recognise recognize record register remain reset respond
    rest restart retract ring roll rotate run say scan screw seal seem seep set shake sharpen shave
    shine show shrink shut sit slice slide smell sound spin spray squeeze stand start state stay
    steam steep steer stick stop stretch suck suit supply support swing switch swivel sync taste
    test tick tie tighten tilt toast track trim try turn unfold unlock unscrew untie unzip use
    vibrate wash wear weigh whip wiggle wind wipe work write zip
""")

# These suggest that only a part of the order is at fault.
PARTS = _words("""
    2 3 4 5 6 couple dozens eight except five four half most nine one other others rest seven
    several six some ten three twelve two
""")

# Articles, prepositions, adverbs and other words that join the rest of a description.
LINKS = _words("""
    a about above absolutely across after all almost along already also an any anything anyway apart
    apparently are around arrival arrive arrived as at away badly barely basically be became become
    been behind being below beside between bit both bound brand-new bunch by came can clean clearly
    come comes completely constantly covered day days delivered did direction do does down due each
    easily either entirely even every everywhere extremely far feel feels fifteen folded for found
    from full fully get gets getting gives goes got had half-way halfway hanging hardly has have
    here honestly hour hours how however immediately in inside instantly into is it its itself just
    keep keeps kept kind least length less lets life like literally loads lol look looks lot lots
    loudly made makes manufacturing me meant minute minutes more morning mostly much must my near
    nearly night nothing noticeably noticed obviously of off on once only onto open or our out
    overnight partly passed place plenty position pretty properly quickly quite ran randomly rather
    real really repeatedly running runs sadly said same says seem seems severely shipping showed
    shows shut sits slightly slowly so sold solid somehow soon sort started straight such supplied
    supposed than that the their them then there these they thirty this those through throughout
    tightly time times to together too totally transit twenty ugh unfortunately
    unopened unused up upside use very visibly was way well were what whatever when whenever where
    which while with within worn zero
""")
