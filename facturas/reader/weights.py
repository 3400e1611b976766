"""Every weight of the reader, and the scores that count as enough.

A clue's test is in `clues/`, under the same name. The weights are set by judgement and not fitted:
there are too few real layouts for that, and moving them by a third changes almost nothing.
"""

WEAK, SLIGHT, FAIR, GOOD, STRONG, DECISIVE = 1, 2, 3, 4, 6, 18

LEAD = SLIGHT  # by which a winner must beat its rival
ENOUGH_FOR_NUMBER = GOOD + WEAK
OFFERED_NUMBER = FAIR  # with less, a number is not even shown
ENOUGH_FOR_DATE = SLIGHT
ENOUGH_FOR_TICKET = STRONG + WEAK
ENOUGH_TO_TURN_SIGNS = GOOD + WEAK
ENOUGH_FOR_NAME = GOOD + WEAK
ENOUGH_FOR_LONE_ISSUER = STRONG  # when the page has one tax id
LEAD_BETWEEN_PARTIES = GOOD

WEIGHTS = {
    # A word as the document's title
    "title_alone": FAIR,
    "title_with_number": SLIGHT,
    "title_large": FAIR,
    "title_very_large": FAIR,
    "title_near_top": WEAK,
    "title_first": SLIGHT,
    "title_among_headings": -FAIR,
    "title_among_items": -FAIR,
    "title_on_later_page": -FAIR,
    "title_in_a_weak_place": -STRONG,
    "title_after_other_words": -DECISIVE,
    "title_in_a_sentence": -DECISIVE,
    "title_with_a_price": -DECISIVE,
    "title_heads_items": -DECISIVE,
    # The kind of document, beside its titles
    "kind_titled_invoice": FAIR,  # an invoice lists orders and delivery notes; they seldom name one
    "kind_invoice_caption": WEAK,  # for each of `Nº factura`, `Fecha factura` and `Total factura`
    "kind_taxed": GOOD,
    "kind_totalled": WEAK,
    "kind_term": FAIR,  # for each word that only another kind of paper uses
    "kind_term_on_an_invoice": WEAK,
    "kind_stated": STRONG,  # a tax form's number, Social Security, or `no es una factura`
    # The shape of a till ticket
    "till_narrow_roll": FAIR,
    "till_words": FAIR,
    "till_says_ticket": FAIR,
    "till_time_of_sale": SLIGHT,
    "till_no_buyer": SLIGHT,
    "till_tax_included": SLIGHT,
    # A base with its cuota
    "quota_named_vat": STRONG,
    "quota_named_tax": FAIR,
    "base_named": FAIR,
    "base_named_subtotal": WEAK,
    "rate_printed": FAIR,
    "base_and_quota_in_one_row": FAIR,
    "base_close_to_quota": WEAK,
    "product_exact": WEAK,
    "quota_in_item_line": -STRONG,
    "base_in_item_line": -FAIR,
    "quota_one_of_many": -2 * STRONG,
    # A figure as the total
    "named_invoice_total": STRONG + WEAK,
    "named_payable": STRONG,
    "named_total": STRONG - WEAK,
    "total_among_other_words": FAIR,
    "named_amount": WEAK,
    "total_in_item_line": WEAK,
    # A whole breakdown, beside the scores of its total and its weakest pair
    "breakdown_adds_up": STRONG + FAIR,
    "breakdown_untaxed_base_printed": FAIR,
    "breakdown_total_rounded": -SLIGHT,
    "breakdown_total_derived": -FAIR,
    "breakdown_product_wrong": -STRONG,
    "breakdown_extra_sum": -WEAK,  # for each of suplidos and an untaxed base beside taxed ones
    "breakdown_suplido_named": WEAK,
    # What it costs a breakdown to leave a plainly labelled figure unexplained
    "leftover_invoice_total": -2 * STRONG,
    "leftover_payable": -STRONG,
    "leftover_total": -GOOD,
    "leftover_vat": -STRONG,
    "leftover_irpf": -STRONG,
    "leftover_surcharge": -FAIR,
    "leftover_base": -FAIR,
    "leftover_outlay": -SLIGHT,
    "leftover_untaxed": -SLIGHT,
    # A code as the document's number
    "number_named_invoice": STRONG,
    "number_named_number": FAIR,
    "number_named_document": FAIR,
    "number_named_as_title": FAIR,
    "number_named_with_series": FAIR,
    "number_in_the_title": FAIR,
    "number_beside_caption": WEAK,
    "number_near_date_or_title": SLIGHT,
    "number_right_under_caption": SLIGHT,
    "number_only_near_a_title": -FAIR,
    "number_named_ticket": -SLIGHT,
    "number_of_a_ticket": -FAIR,
    "number_of_a_date": -STRONG,
    "number_is_the_series": -STRONG,
    "number_of_something_else": -DECISIVE,
    "number_in_a_sentence": -GOOD,
    "number_in_prose": -FAIR,
    "number_followed_by_words": -FAIR,
    "number_starts_other_text": -STRONG,
    "number_inside_other_text": -DECISIVE,
    "number_in_brackets": -GOOD,
    "number_in_a_list": -GOOD,
    "number_among_items": -STRONG,
    "number_in_a_weak_place": -FAIR,
    "number_has_another_role": -FAIR,
    "number_has_another_role_and_no_caption": -STRONG,
    "number_is_a_year": -2 * STRONG,
    "number_is_called_a_date": -DECISIVE,
    "number_away_from_caption": -DECISIVE,
    "number_caption_is_taken": -STRONG,
    # A date as the date of issue
    "date_named_issue": FAIR,
    "date_named_date": GOOD,
    "date_after_a_place": GOOD,
    "date_near_number": SLIGHT,
    "date_level_with_number": WEAK,
    "date_follows_number": FAIR,
    "date_alone_in_the_head": SLIGHT,
    "date_of_a_sale": FAIR,
    "date_of_something_else": -DECISIVE,
    "date_with_unknown_words": -GOOD - WEAK,
    "date_in_a_list": -GOOD - WEAK,
    "date_in_a_weak_place": -FAIR,
    "date_with_a_time": -SLIGHT,
    "date_away_from_caption": -DECISIVE,
    # A tax id as the issuer's. Below zero it is the recipient's.
    "under_supplier_heading": 2 * STRONG,
    "beside_registry_entry": STRONG + FAIR,
    "beside_registered_office": FAIR,
    "in_privacy_notice": FAIR,
    "in_margin": STRONG + FAIR,
    "in_footer": GOOD,
    "in_footer_with_bank_account": SLIGHT,
    "in_letterhead": GOOD,
    "with_contact_details": SLIGHT,
    "only_one_with_a_telephone": SLIGHT,
    "alone_above_the_title": GOOD,
    "name_in_web_address": FAIR,
    "name_in_small_print": FAIR,
    "name_heads_the_page": FAIR,
    "person_withheld_from": STRONG + FAIR,
    "only_id_on_a_ticket": STRONG,
    "customer_is_elsewhere": SLIGHT,
    "under_customer_heading": -2 * STRONG,
    "company_withheld_from": -STRONG,
    "under_delivery_heading": -STRONG,
    "customer_heading_in_row": -FAIR,
    "beside_customer_number": -FAIR,
    "beside_an_account_code": -SLIGHT,
    "in_the_grid_of_references": -STRONG,
    "only_one_with_a_name_caption": -SLIGHT,
    "name_under_customer_heading": -FAIR,
    "below_a_foreign_firm": -STRONG,
    "in_address_window": -FAIR,
    "below_the_letterhead": -SLIGHT,
    # Some words as one party's name
    "name_under_its_heading": STRONG,
    "name_beside_its_id": FAIR,
    "name_captioned": FAIR,
    "name_has_legal_form": GOOD,
    "name_of_a_person": GOOD,
    "name_opens_an_address": SLIGHT,
    "name_in_address_window": FAIR,
    "name_opens_the_page": FAIR,
    "name_signs_the_page": FAIR,
    "name_is_the_site": GOOD,
    "name_only_firm_left": WEAK,
    "name_spells_the_site": SLIGHT,
    "name_repeated": WEAK,
    "name_is_one_word": -WEAK,
    "name_with_no_party": -STRONG,
    "name_of_a_firm_for_a_person": -STRONG,
    "name_of_the_other_party": -2 * STRONG,
    "name_of_a_third_party": -DECISIVE,
    "name_is_a_place": -DECISIVE,
    "name_is_prose": -DECISIVE,
}
